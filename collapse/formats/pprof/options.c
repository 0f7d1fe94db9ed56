#include "collapse/formats/pprof/labels.h"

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
    .conclude = pprof_check_labels,
};
