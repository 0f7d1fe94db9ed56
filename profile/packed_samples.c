/* Writes the threads and the sample log of the packed form. */
#include "core/sort.h"
#include "profile/packed_sections.h"

/* Times are kept to a millisecond, or else to this share of the recording. */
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

/* The samples of one thread. */
struct run {
    thread_id thread;
    const struct sample **samples;
    size_t count;
};

typedef VEC(struct run) run_list;

/* The threads that have samples, by input and then as they first appear. The runs share out `room`. */
static run_list find_runs(const struct profile *profile, const struct sample **room)
{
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
        by_thread[thread].samples = room;
        room += by_thread[thread].count;
    }
    VEC_EACH(sample, log->samples)
        *by_thread[sample->thread].samples++ = sample;
    free(keys.items);
    free(by_thread);
    return runs;
}

static int compare_times(const void *left, const void *right)
{
    const struct sample *a = *(const struct sample *const *)left, *b = *(const struct sample *const *)right;
    return a->time_ns != b->time_ns ? ORDER(a->time_ns, b->time_ns) : ORDER(a, b);
}

/* Nearly every run is in order already. */
static void sort_by_time(const struct run *run)
{
    for (size_t i = 1; i < run->count; i++) {
        if (run->samples[i]->time_ns < run->samples[i - 1]->time_ns) {
            qsort((void *)run->samples, run->count, sizeof(const struct sample *), compare_times);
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
        const struct sample *sample = run->samples[i];
        size_t metric = sample->column / SIDE_COUNT, row = profile->tree->nodes.items[sample->node].row;
        uint64_t tick = sample->time_ns / clock.tick_ns;
        weight_t weight = stored_weight(sample->digits, packer->divisors[metric]);
        weight_t sum = spent[row * profile->metrics.count + metric] += sample->digits;
        bool takes_the_rest =
            weight != last_weights[metric] && sum == tree_self(profile->tree, sample->node, sample->column);
        bool count_is_weight = sample->count == weight;

        buffer_add_varint(&sections[SECTION_TICKS], tick - last_tick);
        buffer_add_varint(&sections[SECTION_STACKS], zigzag(packer->stacks[row] - last_stack));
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
        last_stack = packer->stacks[row];
        last_weights[metric] = weight;
    }
}

void pack_samples(struct packer *packer)
{
    const struct profile *profile = packer->profile;
    const struct sample_log *log = &profile->log;
    struct clock clock = choose_clock(log);
    const struct sample **room = NEW_ARRAY(const struct sample *, log->samples.count);
    run_list runs = find_runs(profile, room);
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
        sort_by_time(run);
        write_run(packer, run, clock, spent);
    }
    free(spent);
    free(runs.items);
    free((void *)room);
}
