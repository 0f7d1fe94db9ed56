#include "collapse/formats/pprof/labels.h"

enum { MOST_LISTED = 30 };

/* The family's summary: the keys of all labels in all inputs. */
struct label_summary {
    VEC(name_id) keys;
    struct map has_key;
};

static void report_key(struct sink *sink, struct labels *labels, name_id key)
{
    if (map_get(&labels->reported, key))
        return;
    map_put(&labels->reported, key, 1);
    struct label_summary *summary = sink_lock_summary(sink);
    if (!map_get(&summary->has_key, key)) {
        map_put(&summary->has_key, key, 1);
        VEC_NEXT(summary->keys) = key;
    }
    sink_unlock_summary(sink);
}

void pprof_add_label(struct sink *sink, struct labels *labels, struct slice key, struct slice value)
{
    const string_list *wanted = pprof_wanted_labels(sink);
    if (wanted->count)
        report_key(sink, labels, sink_name(sink, key));
    VEC_EXTEND(labels->frames, wanted->count);
    /* KIND_TASK keeps --group-by from changing the frame. */
    for (size_t i = 0; i < wanted->count; i++)
        if (slice_is(key, wanted->items[i]) && !labels->frames.items[i])
            labels->frames.items[i] =
                sink_describe(sink, sink_name_printf(sink, "%s=%.*s", wanted->items[i], (int)value.size, value.data),
                              &(struct frame_details){.kind = KIND_TASK});
}

void pprof_push_labels(struct sink *sink, struct labels *labels)
{
    VEC_EACH(frame, labels->frames)
        if (*frame)
            sink_push(sink, *frame);
    labels->frames.count = 0;
}

void pprof_push_labels_reversed(struct sink *sink, struct labels *labels)
{
    size_t depth = sink->stack.count;
    pprof_push_labels(sink, labels);
    sink_reverse(sink, depth);
}

void pprof_free_labels(struct labels *labels)
{
    free(labels->frames.items);
    map_free(&labels->reported);
}

void pprof_expect_labels(void *plan, struct sink *sink)
{
    sink_lock_summary(sink);
    sink_unlock_summary(sink);
}

static bool has_key(const struct label_summary *summary, const struct profile *profile, const char *wanted)
{
    struct buffer name = {0};
    buffer_set(&name, slice_of(wanted));
    buffer_replace_byte(&name, ';', ':'); /* sink_name() did the same to the keys */
    bool is_found = false;
    VEC_EACH(key, summary->keys)
        is_found |= slice_equal(profile_text(profile, *key), buffer_slice(&name));
    buffer_free(&name);
    return is_found;
}

static void refuse_key(struct label_summary *summary, const struct profile *profile, const char *wanted,
                       struct diag *diag)
{
    if (!summary->keys.count) {
        diag_misuse(diag, "there is no label '%s': these samples have no labels", wanted);
        return;
    }
    struct buffer list = {0};
    names_sort(profile->names, summary->keys.items, summary->keys.count);
    for (size_t i = 0; i < MIN(summary->keys.count, MOST_LISTED); i++)
        buffer_add_listed(&list, profile_text(profile, summary->keys.items[i]));
    diag_misuse(diag, "there is no label '%s'; the choices are: %s%s", wanted, buffer_string(&list),
                summary->keys.count > MOST_LISTED ? " and more" : "");
    buffer_free(&list);
}

/* The family's `conclude`. It fails if --label names a key that no sample has. */
static void check_labels(void *summary, struct profile *profile, const struct read_options *options, struct diag *diag)
{
    struct label_summary *labels = summary;
    const string_list *wanted = family_settings(options, &pprof_family);
    for (size_t i = 0; profile && !options->is_trial && i < wanted->count && diag->status == EXIT_OK; i++)
        if (!has_key(labels, profile, wanted->items[i]))
            refuse_key(labels, profile, wanted->items[i], diag);
    free(labels->keys.items);
    map_free(&labels->has_key);
}

static const struct option_spec specs[] = {
    {"label", "KEY", set_list, 0, "Add this label of each sample as a root frame; may be repeated"},
    {0},
};

static const struct option_spec aliases[] = {
    {"sample_index", "NAME", set_text, offsetof(struct read_options, metric), "The same as --metric"},
    {0},
};

static void free_options(void *labels)
{
    free(((string_list *)labels)->items);
}

const struct family pprof_family = {
    .title = "Reading pprof",
    .specs = specs,
    .aliases = aliases,
    .settings_size = sizeof(string_list),
    .free_settings = free_options,
    .summary_size = sizeof(struct label_summary),
    .conclude = check_labels,
};
