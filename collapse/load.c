#include "collapse/load.h"

#include "collapse/pipeline/detection.h"
#include "collapse/pipeline/reading.h"
#include "core/parallel.h"

/* Kept apart for each input, so that messages come in the inputs' order whichever thread read them. */
struct outcome {
    struct diag diag;
    name_id caveat;
    bool has_samples; /* of any metric */
    bool is_done;
};

struct loader {
    const char *const *paths;
    struct source *opened; /* if not NULL, the only input */
    atomic_ullong *progress;
    struct collector collector;
    unsigned threads; /* that each take whole inputs */
    struct sink **sinks;
    struct outcome *outcomes;

    pthread_mutex_t lock;
    pthread_cond_t has_advanced;
    size_t done;          /* all before this are */
    size_t first_failure; /* none after it need be read */
};

/* The first input that has a metric settles it, so until one has, those that might must take turns. */
static void wait_for_metric(struct loader *loader, size_t index)
{
    pthread_mutex_lock(&loader->lock);
    while (loader->done < index && !collector_has_metric(&loader->collector))
        pthread_cond_wait(&loader->has_advanced, &loader->lock);
    pthread_mutex_unlock(&loader->lock);
}

static void read_path(struct loader *loader, size_t index, struct sink *sink)
{
    const struct read_options *options = loader->collector.options;
    struct outcome *outcome = &loader->outcomes[index];
    struct source *source =
        loader->opened ? loader->opened : source_open(loader->paths[index], loader->progress, &outcome->diag);
    struct detection found = source ? detect_format(&source, options, &outcome->diag) : (struct detection){0};
    if (found.format) {
        struct input input = {&loader->collector,
                              source->name,
                              &outcome->diag,
                              found.format,
                              .is_guess = found.is_guess,
                              .is_before = options->diff && !index};
        if (!found.format->is_folded)
            wait_for_metric(loader, index);
        reading_run(&input, &found.head, source, sink, loader->threads == 1);
        outcome->caveat = input.caveat;
        outcome->has_samples = input.has_columns[AFTER] || input.has_columns[BEFORE] || input.left_out;
        input_free(&input);
    }
    source_free(source);
}

static void load_one(void *context, size_t index, unsigned worker)
{
    struct loader *loader = context;
    pthread_mutex_lock(&loader->lock);
    bool is_needed = index < loader->first_failure;
    pthread_mutex_unlock(&loader->lock);
    if (!loader->sinks[worker])
        loader->sinks[worker] = sink_new(loader->collector.options);
    if (is_needed)
        read_path(loader, index, loader->sinks[worker]);

    pthread_mutex_lock(&loader->lock);
    if (loader->outcomes[index].diag.status != EXIT_OK)
        loader->first_failure = MIN(loader->first_failure, index);
    for (loader->outcomes[index].is_done = true; loader->outcomes[loader->done].is_done;)
        loader->done++;
    pthread_cond_broadcast(&loader->has_advanced);
    pthread_mutex_unlock(&loader->lock);
}

/* One note for all of them, since a fleet may have thousands. */
static void note_empty_inputs(const struct loader *loader, size_t count, struct diag *diag)
{
    size_t empty = 0;
    const char *first = NULL;
    for (size_t i = 0; i < count; i++)
        if (!loader->outcomes[i].has_samples && !empty++)
            first = source_name(loader->paths[i]);
    if (empty == 1)
        diag_note(diag, "%s: there are no samples in this input", first);
    else if (empty)
        diag_note(diag, "%zu of the %zu inputs have no samples, starting with %s", empty, count, first);
}

/* Against nothing, all code would seem to be new, or to have vanished. */
static bool check_sides(const struct tree *tree, const char *const *paths, const struct read_options *options,
                        struct diag *diag)
{
    if (tree->total[BEFORE] && tree->total[AFTER])
        return true;
    return diag_fail(diag, "%s: there are no samples%s, so there is nothing to compare",
                     source_name(paths[tree->total[BEFORE] ? 1 : 0]), options->time.is_set ? " within --time" : "");
}

static struct profile *load(const char *const *paths, size_t count, struct source *opened,
                            const struct read_options *options, atomic_ullong *progress, struct diag *diag)
{
    /* Threads share the work within each of a few inputs, or take whole ones from many. */
    enum { MANY = 16 };
    struct loader loader = {
        .paths = paths,
        .opened = opened,
        .progress = progress,
        .threads = count >= MANY && !options->flame_chart ? threads_for(options, true) : 1,
        .outcomes = NEW_ARRAY(struct outcome, count + 1),
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .has_advanced = PTHREAD_COND_INITIALIZER,
        .first_failure = count,
    };
    loader.sinks = NEW_ARRAY(struct sink *, loader.threads);
    collector_init(&loader.collector, options);
    parallel_run(load_one, &loader, count, loader.threads);

    struct profile *profile = loader.collector.profile;
    for (size_t i = 0; i < count; i++) {
        if (loader.outcomes[i].caveat)
            profile_add_caveat(profile, profile_text(profile, loader.outcomes[i].caveat).data);
        if (i <= loader.first_failure)
            diag_append(diag, &loader.outcomes[i].diag);
        diag_free(&loader.outcomes[i].diag);
    }
    for (unsigned i = 0; i < loader.threads; i++)
        sink_free(loader.sinks[i]);
    free(loader.sinks);
    profile = collector_finish(&loader.collector, diag);
    if (profile && options->diff && !check_sides(profile->tree, paths, options, diag)) {
        profile_free(profile);
        profile = NULL;
    }
    if (profile && count > 1)
        note_empty_inputs(&loader, count, diag);
    free(loader.outcomes);
    return profile;
}

struct profile *load_profile(const char *const *paths, size_t count, const struct read_options *options,
                             atomic_ullong *progress, struct diag *diag)
{
    return load(paths, count, NULL, options, progress, diag);
}

struct profile *load_source(struct source *source, const struct read_options *options, struct diag *diag)
{
    const char *name = source->name;
    return load(&name, 1, source, options, NULL, diag);
}
