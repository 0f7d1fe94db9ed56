#include "collapse/formats/perf/options.h"

#include "collapse/formats/perf/health.h"

#include <sys/stat.h>

#define FIELD(name) offsetof(struct perf_options, name)

static bool set_folder(const struct option_spec *spec, const char *value, void *field, struct buffer *allowed)
{
    struct stat folder;
    buffer_add_text(allowed, "a folder that exists");
    return stat(value, &folder) == 0 && S_ISDIR(folder.st_mode) && set_text(spec, value, field, allowed);
}

static const struct option_spec specs[] = {
    {"kernel", NULL, set_flag, FIELD(kernel), "Mark kernel frames with _[k]"},
    {"jit", NULL, set_flag, FIELD(jit), "Mark JIT frames with _[j]"},
    {"all", NULL, set_flag, FIELD(all), "Both --kernel and --jit"},
    {"addrs", NULL, set_flag, FIELD(addrs), "Add the address to frames that have no symbol"},
    {"inline", NULL, set_flag, FIELD(inlines), "Add inlined functions; the default for DWARF stacks and --record"},
    {"no-inline", NULL, set_flag, FIELD(no_inlines), "Leave inlined functions out"},
    {"symfs", "FOLDER", set_folder, FIELD(symfs),
     "Also look for binaries in this folder, and under it as if it were the root"},
    {0},
};

const struct family perf_family = {
    .title = "Reading perf",
    .specs = specs,
    .settings_size = sizeof(struct perf_options),
    .summary_size = sizeof(struct health),
    .conclude = health_conclude,
};
