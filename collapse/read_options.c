#include "collapse/read_options.h"

#include "collapse/reader.h"
#include "core/system.h"

#include <sys/stat.h>

#define FIELD(name) offsetof(struct read_options, name)

static bool set_format(const struct option_spec *spec, const char *value, void *field, struct buffer *allowed)
{
    const struct format *format = *(const struct format **)field = format_named(slice_of(value));
    buffer_add_text(allowed, "one of ");
    format_list_names(allowed);
    return format != NULL;
}

static bool parse_seconds(struct slice text, uint64_t *nanoseconds)
{
    struct decimal seconds;
    if (!text.size)
        return true;
    if (!decimal_parse(text, &seconds))
        return false;
    weight_t exact = decimal_times(seconds, 1000000000);
    *nanoseconds = (uint64_t)MIN(exact, UINT64_MAX);
    return true;
}

static bool set_window(const struct option_spec *spec, const char *value, void *field, struct buffer *allowed)
{
    struct time_window *window = field;
    struct slice from, to;
    *window = (struct time_window){0, UINT64_MAX, true};
    buffer_add_text(allowed, "seconds from the first sample, such as 1.5..4, 2.. or ..10");
    return slice_cut(slice_of(value), "..", &from, &to) && parse_seconds(from, &window->from_ns) &&
           parse_seconds(to, &window->to_ns) && window->from_ns < window->to_ns;
}

const struct option_spec read_option_specs[] = {
    {"diff", NULL, set_flag, FIELD(diff), "Compare two profiles, BEFORE and AFTER"},
    {"flamechart", NULL, set_flag, FIELD(flame_chart), "Keep stacks in time order, with each thread's together",
     .classic = true},
    {"time", "FROM..TO", set_window, FIELD(time), "Keep only these seconds, counted from the first sample"},
    {"no-comm", NULL, set_flag, FIELD(no_comm), "Merge threads and processes, by leaving out their root frames"},
    {"prefix-file", NULL, set_flag, FIELD(prefix_file), "Put each input under a root frame with its name"},
    {"format", "NAME", set_format, FIELD(format), "Read the input as this format, whatever it looks like"},
    {"metric", "NAME", set_text, FIELD(metric), "Weigh by this event, sample type, column or map",
     .alias = "event-filter"},
    {"samples", NULL, set_flag, FIELD(samples), "Count samples instead of adding up their weights"},
    {"no-demangle", NULL, set_flag, FIELD(no_demangle), "Leave mangled C++ and Rust names as they are"},
    {"no-diff", NULL, set_flag, FIELD(no_diff), "Never take folded text for a differential"},
    {"strict", NULL, set_flag, FIELD(strict), "Fail on a line that cannot be read, instead of counting it"},
    {"threads", "N", set_count, FIELD(threads), "Threads to use; by default one per processor, up to 8", .letter = 'n',
     .alias = "nthreads", .least = 1, .most = 256},
    {0},
};

static bool set_folder(const struct option_spec *spec, const char *value, void *field, struct buffer *allowed)
{
    struct stat folder;
    buffer_add_text(allowed, "a folder that exists");
    return stat(value, &folder) == 0 && S_ISDIR(folder.st_mode) && set_text(spec, value, field, allowed);
}

const struct option_spec perf_option_specs[] = {
    {"pid", NULL, set_flag, FIELD(pid), "Add the process id to the root frame"},
    {"tid", NULL, set_flag, FIELD(tid), "Add the process and thread ids to the root frame"},
    {"kernel", NULL, set_flag, FIELD(kernel), "Mark kernel frames with _[k]"},
    {"jit", NULL, set_flag, FIELD(jit), "Mark JIT frames with _[j]"},
    {"all", NULL, set_flag, FIELD(all), "Both --kernel and --jit"},
    {"addrs", NULL, set_flag, FIELD(addrs), "Add the address to frames that have no symbol"},
    {"srcline", NULL, set_flag, FIELD(srcline), "Add each frame's file and line; text needs perf script -F +srcline"},
    {"inline", NULL, set_flag, FIELD(inlines), "Add inlined functions; the default for DWARF stacks and --record"},
    {"no-inline", NULL, set_flag, FIELD(no_inlines), "Leave inlined functions out"},
    {"context", NULL, set_flag, FIELD(context), "As --inline, with each frame's file and line"},
    {"symfs", "FOLDER", set_folder, FIELD(symfs),
     "Also look for binaries in this folder, and under it as if it were the root"},
    {0},
};

static bool clear_flag(const struct option_spec *spec, const char *value, void *field, struct buffer *allowed)
{
    *(bool *)field = false;
    return true;
}

static bool set_ghc_metric(const struct option_spec *spec, const char *value, void *field, struct buffer *allowed)
{
    return set_text(spec, spec->name, field, allowed);
}

const struct option_spec other_option_specs[] = {
    {"sample_index", "NAME", set_text, FIELD(metric), "pprof: the same as --metric"},
    {"label", "KEY", set_list, FIELD(labels), "pprof: add this label of each sample as a root frame; may be repeated"},
    {"includeoffset", NULL, set_flag, FIELD(include_offset), "DTrace: keep the offsets of callers"},
    {"no-modules", NULL, set_flag, FIELD(no_modules), "DTrace, VTune, sample: leave the module out of each frame"},
    {"state", "STATE", set_list, FIELD(states),
     "jstack: count the threads in this state too, or in all; may be repeated"},
    {"no-include-tname", NULL, set_flag, FIELD(no_thread_names), "jstack: leave out the threads' names"},
    {"include-tname", NULL, clear_flag, FIELD(no_thread_names), "jstack: keep them, which is the default"},
    {"include-tid", NULL, set_flag, FIELD(tid), "jstack: keep the number at the end of a thread's name"},
    {"no-include-tid", NULL, clear_flag, FIELD(tid), "jstack: drop it, which is the default"},
    {"shorten-pkgs", NULL, set_flag, FIELD(shorten_packages), "Java: cut each part of a package to one letter"},
    {"no-shorten-pkgs", NULL, clear_flag, FIELD(shorten_packages), "Java: keep them whole, which is the default"},
    {"no-pkgs", NULL, set_flag, FIELD(no_packages), "Java: leave out the packages"},
    {"alloc", NULL, set_ghc_metric, FIELD(metric), "GHC: the same as --metric alloc", .alias = "bytes"},
    {"ticks", NULL, set_ghc_metric, FIELD(metric), "GHC: the same as --metric ticks"},
    {0},
};

void read_options_free(struct read_options *options)
{
    free(options->labels.items);
    free(options->states.items);
}

unsigned threads_for(const struct read_options *options, bool is_large)
{
    /* Past this many, the thread that commits is the limit, and more would only add their caches. */
    enum { MOST_BY_DEFAULT = 8 };
    if (options->threads || !is_large)
        return MAX(options->threads, 1);
    unsigned processors = system_processors();
    return MIN(processors, MOST_BY_DEFAULT);
}
