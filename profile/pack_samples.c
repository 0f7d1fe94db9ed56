/* Writes the threads and the sample log of the packed form. */
#include "core/sort.h"
#include "profile/packed_sections.h"

/* Times are rounded to a millisecond. A long recording gets a coarser tick, but keeps at least this many ticks. */
enum { LEAST_TICK_COUNT = 1 << 16 };

struct clock {
    uint64_t tick_ns;
    uint64_t grain_ns; /* every span starts a multiple of this after a tick */
};

static struct clock choose_clock(const struct sample_log *log)
{
    uint64_t tick_ns = sample_log_next_tick(0);
    while (tick_ns < log->tick_ns || sample_log_next_tick(tick_ns) <= log->duration_ns / LEAST_TICK_COUNT)
        tick_ns = sample_log_next_tick(tick_ns);
    uint64_t grain_ns = tick_ns;
    VEC_EACH(sample, log->samples)
        if (sample->is_span && sample->time_ns % grain_ns)
            grain_ns = (uint64_t)weight_gcd(sample->time_ns, grain_ns);
    return (struct clock){tick_ns, grain_ns};
}

struct entry {
    const struct sample *sample;
    uint32_t stack; /* its node's place among those whose weights are stored */
};

/* The samples of one thread. */
struct run {
    thread_id thread;
    struct entry *entries;
    size_t count;
};

typedef VEC(struct run) run_list;

/* Returns a run for each thread that has samples, ordered by input and then by first appearance. The runs point into
 * `room`, which must have an entry for each sample. */
static run_list find_runs(const struct packer *packer, struct entry *room)
{
    const struct profile *profile = packer->profile;
    const struct sample_log *log = &profile->log;
    struct run *by_thread = NEW_ARRAY(struct run, profile->threads.count);
    VEC(uint64_t) keys = {0};
    for (size_t i = 0; i < log->samples.count; i++) {
        thread_id thread = log->samples.items[i].thread;
        if (!by_thread[thread].count++)
            VEC_NEXT(keys) = thread ? (uint64_t)profile->threads.items[thread].input << 32 | i : UINT64_MAX << 32 | i;
    }
    sort_numbers(keys.items, keys.count);
    run_list runs = {0};
    VEC_EACH(key, keys) {
        thread_id thread = log->samples.items[(uint32_t)*key].thread;
        VEC_NEXT(runs) = (struct run){thread, room, by_thread[thread].count};
        by_thread[thread].entries = room;
        room += by_thread[thread].count;
    }
    VEC_EACH(sample, log->samples)
        *by_thread[sample->thread].entries++ =
            (struct entry){sample, packer->stacks[profile->tree->nodes.items[sample->node].row]};
    free(keys.items);
    free(by_thread);
    return runs;
}

static int compare_times(const void *left, const void *right)
{
    const struct sample *a = ((const struct entry *)left)->sample, *b = ((const struct entry *)right)->sample;
    return a->time_ns != b->time_ns ? ORDER(a->time_ns, b->time_ns) : ORDER(a, b);
}

static int compare_contents(const void *left, const void *right)
{
    const struct entry *first = left, *second = right;
    const struct sample *a = first->sample, *b = second->sample;
    const weight_t pairs[][2] = {{a->time_ns, b->time_ns}, {first->stack, second->stack}, {a->column, b->column},
                                 {a->digits, b->digits},   {a->count, b->count},          {a->is_span, b->is_span}};
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        if (pairs[i][0] != pairs[i][1])
            return ORDER(pairs[i][0], pairs[i][1]);
    return 0;
}

/* Sorts a run by time, unless it is sorted already, as nearly all are. Samples with equal times keep their order. The
 * exception is a thread without an id: its samples may come from several inputs that were read side by side, in an
 * order that depends on chance. Those are sorted by content, so that the file is always the same. */
static void sort_by_time(const struct profile *profile, const struct run *run)
{
    bool may_mix_inputs = profile->log.has_times && !profile->threads.items[run->thread].id;
    int (*compare)(const void *, const void *) = may_mix_inputs ? compare_contents : compare_times;
    for (size_t i = 1; i < run->count; i++) {
        if (compare(&run->entries[i - 1], &run->entries[i]) > 0) {
            qsort(run->entries, run->count, sizeof *run->entries, compare);
            return;
        }
    }
}

/* `spent` holds, by row and metric, the weight of the samples written so far. */
__attribute__((flatten)) static void write_run(struct packer *packer, const struct run *run, struct clock clock,
                                               weight_t *spent)
{
    const struct profile *profile = packer->profile;
    struct buffer *sections = packer->sections;
    uint64_t last_tick = 0;
    weight_t last_stack = 0, last_weights[MAX_PACKED_METRICS] = {0};
    for (size_t i = 0; i < run->count; i++) {
        const struct sample *sample = run->entries[i].sample;
        size_t metric = sample->column / SIDE_COUNT, row = profile->tree->nodes.items[sample->node].row;
        uint64_t tick = sample->time_ns / clock.tick_ns;
        weight_t weight = stored_weight(sample->digits, packer->divisors[metric]);
        weight_t sum = spent[row * profile->metrics.count + metric] += sample->digits;
        bool takes_the_rest =
            weight != last_weights[metric] && sum == tree_self(profile->tree, sample->node, sample->column);
        bool count_is_weight = sample->count == weight;

        buffer_add_varint(&sections[SECTION_TICKS], tick - last_tick);
        buffer_add_varint(&sections[SECTION_STACKS], zigzag(run->entries[i].stack - last_stack));
        buffer_add_varint(&sections[SECTION_FLAGS], metric << FLAG_BITS | (sample->is_span ? IS_SPAN : 0) |
                                                        (takes_the_rest ? TAKES_THE_REST : 0) |
                                                        (count_is_weight ? COUNT_IS_WEIGHT : 0));
        if (sample->is_span)
            buffer_add_varint(&sections[SECTION_OFFSETS], sample->time_ns % clock.tick_ns / clock.grain_ns);
        if (!takes_the_rest)
            buffer_add_varint(&sections[SECTION_CHANGES], zigzag(weight - last_weights[metric]));
        if (!count_is_weight)
            buffer_add_varint(&sections[SECTION_COUNTS], sample->count);
        last_tick = tick;
        last_stack = run->entries[i].stack;
        last_weights[metric] = weight;
    }
}

void pack_samples(struct packer *packer)
{
    const struct profile *profile = packer->profile;
    const struct sample_log *log = &profile->log;
    struct clock clock = choose_clock(log);
    struct entry *room = NEW_ARRAY(struct entry, log->samples.count);
    run_list runs = find_runs(packer, room);
    const uint64_t fields[] = {log->has_times,   clock.tick_ns, clock.grain_ns,
                               log->duration_ns, runs.count,    log->samples.count};
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        buffer_add_varint(&packer->sections[SECTION_CLOCK], fields[i]);

    struct buffer *threads = &packer->sections[SECTION_THREADS];
    weight_t *spent = NEW_ARRAY(weight_t, ((size_t)profile->tree->row_count + 1) * profile->metrics.count);
    VEC_EACH(run, runs) {
        const struct thread *thread = &profile->threads.items[run->thread];
        buffer_add_sized(threads, profile_text(profile, thread->name));
        buffer_add_sized(threads, profile_text(profile, thread->id));
        buffer_add_sized(threads, profile_text(profile, thread->process));
        buffer_add_varint(threads, thread->input);
        buffer_add_varint(threads, run->count);
        sort_by_time(profile, run);
        write_run(packer, run, clock, spent);
    }
    free(spent);
    free(runs.items);
    free(room);
}
