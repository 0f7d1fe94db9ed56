#include "collapse/pipeline/collector.h"

#include "core/parallel.h"
#include "profile/chart.h"
#include "profile/paths.h"

void collector_init(struct collector *collector, const struct read_options *options, bool is_in_order)
{
    struct profile *profile = profile_new();
    *collector = (struct collector){options, profile, .metrics = {options, profile, is_in_order},
                                    .thread_keys = names_new(), .log_limit = 2 * MOST_LOGGED_SAMPLES};
    names_share(profile->names);
    pthread_mutex_init(&collector->names_lock, NULL);
    pthread_mutex_init(&collector->lock, NULL);
    VEC_NEXT(collector->selected_threads) = false;
    VEC_EXTEND(collector->thread_patterns, options->thread_patterns.count);
    for (size_t i = 0; i < options->thread_patterns.count; i++)
        if (regcomp(&collector->thread_patterns.items[i], options->thread_patterns.items[i], REG_EXTENDED | REG_NOSUB))
            out_of_memory(); /* the option has checked the pattern */
}

name_id collector_name(struct collector *collector, struct slice text)
{
    uint32_t hash = names_hash(collector->profile->names, text);
    parallel_lock_briefly(&collector->names_lock);
    name_id name = names_intern_hashed(collector->profile->names, text, hash);
    pthread_mutex_unlock(&collector->names_lock);
    return name;
}

struct slice collector_text(struct collector *collector, name_id name)
{
    pthread_mutex_lock(&collector->names_lock);
    struct slice text = profile_text(collector->profile, name);
    pthread_mutex_unlock(&collector->names_lock);
    return text;
}

frame_id collector_describe(struct collector *collector, frame_id id, struct frame more)
{
    struct frames *frames = &collector->profile->frames;
    parallel_lock_briefly(&collector->names_lock);
    struct frame frame = frames_get(frames, id);
    frame.function = more.function ? more.function : frame.function;
    frame.module = more.module ? more.module : frame.module;
    frame.file = more.file ? more.file : frame.file;
    frame.line = more.line ? more.line : frame.line;
    frame.kind = more.kind ? more.kind : frame.kind;
    id = frames_intern(frames, frame);
    pthread_mutex_unlock(&collector->names_lock);
    return id;
}

static bool is_selected(struct collector *collector, struct thread thread)
{
    const name_id parts[] = {thread.name, thread.id};
    VEC_EACH(pattern, collector->thread_patterns)
        for (size_t i = 0; i < COUNT_OF(parts); i++)
            if (parts[i] && regexec(pattern, collector_text(collector, parts[i]).data, 0, NULL, 0) == 0)
                return true;
    return false;
}

thread_id collector_thread(struct collector *collector, struct thread thread)
{
    pthread_mutex_lock(&collector->lock);
    thread_id id = names_intern(collector->thread_keys, (struct slice){(const char *)&thread, sizeof thread});
    if (id == collector->profile->threads.count) {
        VEC_NEXT(collector->profile->threads) = thread;
        VEC_NEXT(collector->selected_threads) = is_selected(collector, thread);
    }
    pthread_mutex_unlock(&collector->lock);
    return id;
}

void *collector_summary(struct collector *collector, const struct family *family)
{
    VEC_EACH(summary, collector->summaries)
        if (summary->family == family)
            return summary->values;
    VEC_NEXT(collector->summaries) = (struct summary){family, alloc_zeroed(1, family->summary_size)};
    return VEC_LAST(collector->summaries).values;
}

void collector_log(struct collector *collector, const struct sample *sample)
{
    struct sample_log *log = &collector->profile->log;
    VEC_NEXT(log->samples) = *sample;
    if (log->samples.count < collector->log_limit || collector->options->flame_chart)
        return;
    sample_log_coarsen(log);
    /* Coarsening merges only samples with the same stack and thread, so the log may still be large. Raising the limit
     * avoids coarsening it again for every new sample. */
    collector->log_limit = MAX(collector->log_limit, 2 * log->samples.count);
}

static void finish_log(struct collector *collector)
{
    struct profile *profile = collector->profile;
    struct sample_log *log = &profile->log;
    const struct read_options *options = collector->options;
    log->has_times &= !collector->lacks_times;
    /* A flame chart needs the stacks in their order. An output with a timeline can get that from the times; otherwise
     * the profile has to keep the order of the input. */
    profile->keeps_order = options->flame_chart && !(options->needs.timeline && log->has_times);
    if (profile->keeps_order) {
        chart_group_threads(profile);
    } else if (collector->lacks_log || profile->differential) {
        log->samples.count = 0;
    } else if (log->tick_ns || log->samples.count > MOST_LOGGED_SAMPLES) {
        sample_log_coarsen(log);
    }
    if (log->has_times)
        return;
    log->duration_ns = 0;
    VEC_EACH(sample, log->samples)
        sample->time_ns = sample->is_span = 0;
}

static int compare_summaries(const void *left, const void *right)
{
    return strcmp(((const struct summary *)left)->family->title, ((const struct summary *)right)->family->title);
}

struct profile *collector_finish(struct collector *collector, struct diag *diag)
{
    struct profile *profile = collector->profile;
    names_end_sharing(profile->names);
    if (diag->status == EXIT_OK && metric_table_finish(&collector->metrics, diag)) {
        finish_log(collector);
        paths_shorten(profile);
    }
    VEC_SORT(collector->summaries, compare_summaries);
    VEC_EACH(summary, collector->summaries) {
        summary->family->conclude(summary->values, diag->status == EXIT_OK ? profile : NULL, collector->options, diag);
        free(summary->values);
    }
    VEC_EACH(pattern, collector->thread_patterns)
        regfree(pattern);
    free(collector->thread_patterns.items);
    free(collector->summaries.items);
    free(collector->selected_threads.items);
    names_free(collector->thread_keys);
    metric_table_free(&collector->metrics);
    pthread_mutex_destroy(&collector->names_lock);
    pthread_mutex_destroy(&collector->lock);
    if (diag->status == EXIT_OK)
        return profile;
    profile_free(profile);
    return NULL;
}
