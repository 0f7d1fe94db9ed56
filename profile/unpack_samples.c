/* Reads the threads and the sample log of the packed form. */
#include "profile/packed_sections.h"
#include "profile/units.h"

struct log_reader {
    struct unpacker *unpacker;
    uint64_t grain_ns;
    weight_t *spent; /* by row and metric: the weight of the samples read so far */
    uint8_t decimals[MAX_PACKED_METRICS];
};

/* The values of a thread's previous sample. The next one is stored as differences from these. */
struct run {
    thread_id thread;
    uint64_t tick_start_ns;
    weight_t stack, weights[MAX_PACKED_METRICS];
};

static bool read_time(const struct log_reader *reader, struct run *run, struct sample *sample)
{
    struct cursor *sections = reader->unpacker->sections;
    const struct sample_log *log = &reader->unpacker->profile->log;
    weight_t tick_start_ns = run->tick_start_ns + (weight_t)cursor_varint(&sections[SECTION_TICKS]) * log->tick_ns;
    weight_t offset_ns = sample->is_span ? (weight_t)cursor_varint(&sections[SECTION_OFFSETS]) * reader->grain_ns : 0;
    run->tick_start_ns = (uint64_t)tick_start_ns;
    sample->time_ns = (uint64_t)(tick_start_ns + offset_ns);
    return offset_ns < log->tick_ns && tick_start_ns + offset_ns <= log->duration_ns;
}

static bool read_sample(const struct log_reader *reader, struct run *run)
{
    struct unpacker *unpacker = reader->unpacker;
    struct profile *profile = unpacker->profile;
    struct cursor *sections = unpacker->sections;
    uint64_t flags = cursor_varint(&sections[SECTION_FLAGS]), metric = flags >> FLAG_BITS;
    run->stack += unzigzag(cursor_varint(&sections[SECTION_STACKS]));
    if (sections[SECTION_FLAGS].overrun || metric >= profile->metrics.count || run->stack >= unpacker->stacks.count)
        return false;
    struct sample sample = {.node = unpacker->stacks.items[run->stack],
                            .thread = run->thread,
                            .column = (uint16_t)column_of(metric, AFTER),
                            .decimals = reader->decimals[metric],
                            .is_span = flags & IS_SPAN};
    weight_t *spent = &reader->spent[profile->tree->nodes.items[sample.node].row * profile->metrics.count + metric];
    weight_t rest =
        stored_weight(tree_self(profile->tree, sample.node, sample.column) - *spent, unpacker->divisors[metric]);
    weight_t weight = run->weights[metric] =
        flags & TAKES_THE_REST ? rest : run->weights[metric] + unzigzag(cursor_wide_varint(&sections[SECTION_CHANGES]));
    if (weight > rest || !read_time(reader, run, &sample))
        return false;
    sample.digits = weight * unpacker->divisors[metric];
    sample.count = (uint32_t)(flags & COUNT_IS_WEIGHT ? weight : cursor_varint(&sections[SECTION_COUNTS]));
    *spent += sample.digits;
    VEC_NEXT(profile->log.samples) = sample;
    return true;
}

static bool read_thread(const struct log_reader *reader, uint64_t all_samples)
{
    struct unpacker *unpacker = reader->unpacker;
    struct profile *profile = unpacker->profile;
    struct cursor *section = &unpacker->sections[SECTION_THREADS];
    struct thread thread;
    thread.name = unpack_text(unpacker, SECTION_THREADS);
    thread.id = unpack_text(unpacker, SECTION_THREADS);
    thread.process = unpack_text(unpacker, SECTION_THREADS);
    thread.input = (uint32_t)cursor_varint(section);
    struct run run = {NO_THREAD};
    if (thread.name || thread.id || thread.process) {
        run.thread = (thread_id)profile->threads.count;
        VEC_NEXT(profile->threads) = thread;
    }
    uint64_t count = cursor_varint(section);
    bool ok = count && count <= all_samples - profile->log.samples.count;
    while (ok && count--)
        ok = read_sample(reader, &run);
    return ok;
}

/* No sample takes more than its node has left, so it is enough to compare the totals. */
static bool adds_up(const struct profile *profile)
{
    weight_t totals[MAX_PACKED_METRICS] = {0};
    VEC_EACH(sample, profile->log.samples)
        totals[sample->column / SIDE_COUNT] += sample->digits;
    for (size_t metric = 0; metric < profile->metrics.count; metric++)
        if (totals[metric] != tree_total(profile->tree, column_of(metric, AFTER)))
            return false;
    return true;
}

bool unpack_samples(struct unpacker *unpacker)
{
    struct profile *profile = unpacker->profile;
    struct sample_log *log = &profile->log;
    struct cursor *clock = &unpacker->sections[SECTION_CLOCK];
    struct log_reader reader = {unpacker};
    log->has_times = cursor_varint(clock);
    log->tick_ns = cursor_varint(clock);
    reader.grain_ns = cursor_varint(clock);
    log->duration_ns = cursor_varint(clock);
    uint64_t thread_count = cursor_varint(clock), sample_count = cursor_varint(clock);
    if (profile->differential || !log->tick_ns || log->duration_ns == NO_TIME || sample_count > MAX_PACKED_SAMPLES)
        return false;
    for (size_t metric = 0; metric < profile->metrics.count; metric++) {
        struct unit unit = unit_named(profile_text(profile, profile->metrics.items[metric].unit));
        reader.decimals[metric] =
            (uint8_t)(profile->tree->columns.items[column_of(metric, AFTER)].decimals + unit.decimals);
    }
    reader.spent = NEW_ARRAY(weight_t, ((size_t)profile->tree->row_count + 1) * profile->metrics.count);
    bool ok = true;
    while (ok && thread_count--)
        ok = read_thread(&reader, sample_count);
    free(reader.spent);
    return ok && log->samples.count == sample_count && adds_up(profile);
}
