#include "profile/profile.h"

struct profile *profile_new(void)
{
    struct profile *profile = NEW(struct profile);
    profile->names = names_new();
    frames_init(&profile->frames, profile->names);
    profile->tree = tree_new();
    VEC_EXTEND(profile->metrics, 1);
    VEC_EXTEND(profile->threads, 1);
    return profile;
}

void profile_free(struct profile *profile)
{
    if (!profile)
        return;
    frames_free(&profile->frames);
    names_free(profile->names);
    tree_free(profile->tree);
    sample_log_free(&profile->log);
    map_free(&profile->full_paths);
    free(profile->source.items);
    free(profile->metrics.items);
    free(profile->threads.items);
    free(profile);
}

void profile_add_caveat(struct profile *profile, const char *sentence)
{
    struct slice old = profile_text(profile, profile->caveat);
    if (slice_holds(old, sentence))
        return;
    struct buffer both = {0};
    buffer_printf(&both, "%s%s%s", old.data, old.size ? " " : "", sentence);
    profile->caveat = names_intern(profile->names, buffer_slice(&both));
    buffer_free(&both);
}

void profile_keep_metrics(struct profile *profile, const size_t *metrics, size_t count)
{
    size_t *places = NEW_ARRAY(size_t, profile->metrics.count); /* by old number: the new one, from 1 */
    struct metric *kept = NEW_ARRAY(struct metric, count);
    for (size_t i = 0; i < count; i++) {
        kept[i] = profile->metrics.items[metrics[i]];
        places[metrics[i]] = i + 1;
    }
    size_t kept_samples = 0;
    VEC_EACH(sample, profile->log.samples) {
        size_t place = places[sample->column / SIDE_COUNT];
        if (!place)
            continue;
        sample->column = (uint16_t)column_of(place - 1, sample->column % SIDE_COUNT);
        profile->log.samples.items[kept_samples++] = *sample;
    }
    profile->log.samples.count = kept_samples;
    tree_keep_metrics(profile->tree, metrics, count);
    free(profile->metrics.items);
    profile->metrics.items = kept;
    profile->metrics.count = profile->metrics.capacity = count;
    free(places);
}
