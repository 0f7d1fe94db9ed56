#include "collapse/load.h"

#include "collapse/reading.h"
#include "core/parallel.h"

/* Kept apart for each input, so that messages come in the inputs' order whichever thread read them. */
struct outcome {
    struct diag diag;
    name_id caveat;
    bool is_done;
};

struct loader {
    const char *const *paths;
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
    struct source *source = source_open(loader->paths[index], loader->progress, &outcome->diag);
    struct head head;
    const struct format *format = source ? reading_identify(&source, options, &head, &outcome->diag) : NULL;
    if (format) {
        struct input input = {&loader->collector, source->name, &outcome->diag, .is_before = options->diff && !index};
        if (!format->is_folded)
            wait_for_metric(loader, index);
        reading_run(&input, format, &head, source, sink, loader->threads == 1);
        outcome->caveat = input.caveat;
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

struct profile *load_profile(const char *const *paths, size_t count, const struct read_options *options,
                             atomic_ullong *progress, struct diag *diag)
{
    /* Threads share the work within each of a few inputs, or take whole ones from many. */
    enum { MANY = 16 };
    struct loader loader = {
        .paths = paths,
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
    free(loader.outcomes);
    return collector_finish(&loader.collector, diag);
}
