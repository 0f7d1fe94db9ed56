#include "profile/sample_log.h"

#include "core/hash.h"
#include "profile/units.h"

bool sample_cut(struct sample *sample, uint64_t from_ns, uint64_t to_ns)
{
    uint64_t start = sample->time_ns, end = start + sample_length_ns(sample);
    if (start >= to_ns || (start < from_ns && end <= from_ns))
        return false;
    if (start >= from_ns && end <= to_ns)
        return true;
    sample->time_ns = MAX(start, from_ns);
    sample->digits = MIN(end, to_ns) - sample->time_ns;
    sample->decimals = NS_DECIMALS;
    return true;
}

uint64_t sample_log_next_tick(uint64_t tick_ns)
{
    if (!tick_ns)
        return MILLISECOND_NS;
    return tick_ns * (tick_ns >= 8 * MILLISECOND_NS && tick_ns < 1000 * MILLISECOND_NS ? 5 : 2);
}

static bool may_merge(const struct sample *a, const struct sample *b)
{
    return a->time_ns == b->time_ns && a->node == b->node && a->thread == b->thread && a->column == b->column &&
           a->decimals == b->decimals;
}

/* Returns the hash slot of an earlier sample that this one can merge with, or else a free slot. */
static uint32_t *find_slot(uint32_t *slots, size_t mask, const struct sample *samples, const struct sample *sample,
                           uint64_t seed)
{
    uint64_t place = (uint64_t)sample->node << 32 | sample->thread;
    size_t at = hash_number(hash_number(place, seed) + sample->time_ns + sample->column, seed);
    while (slots[at & mask] && !may_merge(&samples[slots[at & mask] - 1], sample))
        at++;
    return &slots[at & mask];
}

/* Rounds times down to the tick, and merges the samples that then coincide. A span that crosses into the next tick is
 * left as it is, so that --time can still cut it exactly. */
static void merge_within_ticks(struct sample_log *log)
{
    size_t slot_count = 2, kept = 0;
    while (slot_count < 2 * log->samples.count)
        slot_count *= 2;
    uint32_t *slots = NEW_ARRAY(uint32_t, slot_count);
    uint64_t seed = hash_random_seed();
    struct sample *samples = log->samples.items;
    for (size_t i = 0; i < log->samples.count; i++) {
        struct sample sample = samples[i];
        uint64_t offset = sample.time_ns % log->tick_ns;
        sample.is_span = offset + sample_length_ns(&sample) > log->tick_ns;
        sample.time_ns -= sample.is_span ? 0 : offset;
        uint32_t *slot = sample.is_span ? NULL : find_slot(slots, slot_count - 1, samples, &sample, seed);
        if (slot && *slot) {
            samples[*slot - 1].digits += sample.digits;
            samples[*slot - 1].count += sample.count;
            continue;
        }
        samples[kept++] = sample;
        if (slot)
            *slot = (uint32_t)kept;
    }
    log->samples.count = kept;
    free(slots);
}

void sample_log_coarsen(struct sample_log *log)
{
    if (log->tick_ns)
        merge_within_ticks(log);
    while (log->samples.count > MOST_LOGGED_SAMPLES && log->tick_ns <= MIN(log->duration_ns, UINT64_MAX / 8)) {
        log->tick_ns = sample_log_next_tick(log->tick_ns);
        merge_within_ticks(log);
    }
}

void sample_log_free(struct sample_log *log)
{
    free(log->samples.items);
    *log = (struct sample_log){0};
}
