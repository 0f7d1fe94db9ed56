#include "collapse/load.h"

#include "collapse/formats/table.h"
#include "collapse/io/open.h"
#include "collapse/pipeline/detection.h"
#include "collapse/pipeline/reading.h"
#include "collapse/shapes/replay.h"
#include "core/parallel.h"

/* Kept apart for each input, so that messages come in the inputs' order whichever thread read them. */
struct outcome {
    struct diag diag;
    name_id caveat;
    bool has_samples; /* of any metric */
    const struct format *format;
};

/* The inputs are files, unless `opened` or `held` is set. Then `paths` only names them in messages. */
struct inputs {
    const char *const *paths;
    size_t count;
    struct source *opened;             /* one input that is already open */
    const struct profile *const *held; /* profiles in memory */
    atomic_ullong *progress;
};

struct loader {
    struct inputs inputs;
    struct collector collector;
    unsigned threads; /* how many inputs are read at once */
    struct sink **sinks;
    struct outcome *outcomes;

    pthread_mutex_t lock;
    size_t first_failure; /* the index of the first input that failed; later ones need not be read */
};

static void parse_held(const void *plan, struct sink *sink)
{
    const struct profile *const *held = sink_source(sink)->state;
    if ((*held)->caveat)
        sink_caveat(sink, profile_text(*held, (*held)->caveat).data);
    replay_profile(sink, *held, 0);
}

/* Gives the input's source, or NULL on failure. */
static struct source *open_input(const struct inputs *inputs, size_t index, const struct read_options *options,
                                 struct detection *found, struct diag *diag)
{
    static const struct format format_held = {.name = "held", .parse = parse_held};
    struct source *source = inputs->opened;
    if (inputs->held) {
        source = NEW(struct source);
        *source = (struct source){inputs->paths[index], .ended = true, .state = (void *)&inputs->held[index]};
        found->format = &format_held;
    } else if (source || (source = source_open(inputs->paths[index], inputs->progress, diag))) {
        *found = detect_format(&source, options, diag);
    }
    return source;
}

static void read_input(struct loader *loader, size_t index, struct sink *sink)
{
    const struct read_options *options = loader->collector.options;
    struct outcome *outcome = &loader->outcomes[index];
    struct detection found = {0};
    struct source *source = open_input(&loader->inputs, index, options, &found, &outcome->diag);
    if (found.format) {
        struct input input = {&loader->collector, {source->name, &outcome->diag}, found.format,
                              (uint32_t)index,    .is_guess = found.is_guess,     .is_before = options->diff && !index};
        reading_run(&input, &found.head, source, sink, loader->threads == 1);
        outcome->caveat = input.caveat;
        outcome->has_samples = input.has_stacks;
        outcome->format = found.format;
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
        read_input(loader, index, loader->sinks[worker]);

    pthread_mutex_lock(&loader->lock);
    if (loader->outcomes[index].diag.status != EXIT_OK)
        loader->first_failure = MIN(loader->first_failure, index);
    pthread_mutex_unlock(&loader->lock);
}

/* Makes one note for all the empty inputs, since there may be thousands. */
static void note_empty_inputs(const struct loader *loader, size_t count, struct diag *diag)
{
    size_t empty = 0;
    const char *first = NULL;
    for (size_t i = 0; i < count; i++)
        if (!loader->outcomes[i].has_samples && !empty++)
            first = source_name(loader->inputs.paths[i]);
    if (empty == 1)
        diag_note(diag, "%s: there are no samples in this input", first);
    else if (empty)
        diag_note(diag, "%zu of the %zu inputs have no samples, starting with %s", empty, count, first);
}

static bool is_in_format(const struct loader *loader, size_t index, const struct format *format)
{
    const struct profile *held = loader->inputs.held ? loader->inputs.held[index] : NULL;
    for (struct slice list = held ? profile_text(held, held->format) : SLICE(""); list.size;)
        if (slice_is(slice_trim(slice_take_until(&list, ',')), format->name))
            return true;
    return loader->outcomes[index].format == format;
}

static name_id list_formats(const struct loader *loader, size_t count, struct names *names)
{
    struct buffer list = {0};
    for (const struct format *const *entry = formats; *entry; entry++) {
        size_t at = 0;
        while (at < count && !is_in_format(loader, at, *entry))
            at++;
        if (at < count)
            buffer_add_listed(&list, slice_of((*entry)->name));
    }
    name_id name = list.size ? names_intern(names, buffer_slice(&list)) : NO_NAME;
    buffer_free(&list);
    return name;
}

/* Fails if one side of a comparison is empty, since all code would then seem to be new, or to have vanished. */
static bool check_sides(const struct tree *tree, const char *const *paths, const struct read_options *options,
                        struct diag *diag)
{
    if (tree_total(tree, BEFORE) && tree_total(tree, AFTER))
        return true;
    return diag_fail(diag, "%s: there are no samples%s, so there is nothing to compare",
                     source_name(paths[tree_total(tree, BEFORE) ? 1 : 0]),
                     options->time.is_set ? " within --time" : "");
}

static struct profile *load(struct inputs inputs, const struct read_options *options, struct diag *diag)
{
    size_t count = inputs.count;
    /* With few inputs, they are read one at a time, and the threads share each. With many, each thread reads whole
     * inputs. */
    enum { MANY = 16 };
    struct loader loader = {
        .inputs = inputs,
        .threads = count >= MANY && !options->flame_chart ? workers_for_many_inputs(options) : 1,
        .outcomes = NEW_ARRAY(struct outcome, count),
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .first_failure = count,
    };
    loader.sinks = NEW_ARRAY(struct sink *, loader.threads);
    collector_init(&loader.collector, options, loader.threads == 1);
    parallel_run(load_one, &loader, count, loader.threads);

    struct profile *profile = loader.collector.profile;
    for (size_t i = 0; i < count; i++) {
        if (loader.outcomes[i].caveat)
            profile_add_caveat(profile, profile_text(profile, loader.outcomes[i].caveat).data);
        if (i <= loader.first_failure)
            diag_append(diag, &loader.outcomes[i].diag);
        diag_free(&loader.outcomes[i].diag);
    }
    profile->format = list_formats(&loader, count, profile->names);
    for (unsigned i = 0; i < loader.threads; i++)
        sink_free(loader.sinks[i]);
    free(loader.sinks);
    profile = collector_finish(&loader.collector, diag);
    if (profile && options->diff && !check_sides(profile->tree, inputs.paths, options, diag)) {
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
    return load((struct inputs){paths, count, .progress = progress}, options, diag);
}

struct profile *load_source(struct source *source, const struct read_options *options, struct diag *diag)
{
    const char *name = source->name;
    return load((struct inputs){&name, 1, .opened = source}, options, diag);
}

/* Copies what replaying the stacks does not carry over: how coarse the times are, and the totals from before any
 * scaling or filter. These hold only if `old` was the sole input. */
static void inherit_history(struct profile *profile, const struct profile *old)
{
    if (profile->log.samples.count)
        profile->log.tick_ns = MAX(profile->log.tick_ns, old->log.tick_ns);
    VEC_EACH(metric, profile->metrics) {
        VEC_EACH(was, old->metrics) {
            if (!slice_equal(profile_text(profile, metric->name), profile_text(old, was->name)))
                continue;
            memcpy(metric->real_totals, was->real_totals, sizeof was->real_totals);
            memcpy(metric->unfiltered_sample_weight, was->unfiltered_sample_weight,
                   sizeof was->unfiltered_sample_weight);
        }
    }
}

struct profile *load_held(const struct profile *const *held, size_t count, const struct read_options *options,
                          struct diag *diag)
{
    const char **names = NEW_ARRAY(const char *, count);
    for (size_t i = 0; i < count; i++)
        names[i] = options->diff && !i ? "the earlier profile" : "the profile";
    struct profile *profile = load((struct inputs){names, count, .held = held}, options, diag);
    if (profile && count == 1)
        inherit_history(profile, held[0]);
    free((void *)names);
    return profile;
}
