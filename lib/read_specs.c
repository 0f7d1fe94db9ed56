#include "lib/read_specs.h"

#include "collapse/formats/table.h"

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
    buffer_add_text(allowed, "seconds from the earliest sample, such as 1.5..4, 2.. or ..10");
    return slice_cut(slice_of(value), "..", &from, &to) && parse_seconds(from, &window->from_ns) &&
           parse_seconds(to, &window->to_ns) && window->from_ns < window->to_ns;
}

const struct option_spec read_option_specs[] = {
    {"pid", NULL, set_flag, FIELD(pid), "Add the process id to the root frame"},
    {"tid", NULL, set_flag, FIELD(tid), "Add the process and thread ids to the root frame"},
    {"no-modules", NULL, set_flag, FIELD(no_modules), "Leave the module out of names that have one"},
    {"srcline", NULL, set_flag, FIELD(srcline), "The same as --group-by line"},
    {"context", NULL, set_flag, FIELD(context), "The same as --group-by line --inline"},
    {"format", "NAME", set_format, FIELD(format), "Read the input as this format, whatever it looks like"},
    {"samples", NULL, set_flag, FIELD(samples), "Count samples instead of adding up their weights"},
    {"no-demangle", NULL, set_flag, FIELD(no_demangle), "Leave mangled C++ and Rust names as they are"},
    {"strict", NULL, set_flag, FIELD(strict), "Fail on a line that cannot be read, instead of counting it"},
    {0},
};

const struct option_spec selection_option_specs[] = {
    {"metric", "NAME", set_text, FIELD(metric), "Weigh by this event, sample type, column or map",
     .alias = "event-filter"},
    {"time", "FROM..TO", set_window, FIELD(time), "Keep only these seconds, counted from the earliest sample"},
    {"thread", "REGEX", set_pattern, FIELD(thread_patterns), "Keep only the threads whose name or id matches"},
    {"flamechart", NULL, set_flag, FIELD(flame_chart), "Keep stacks in time order, with each thread's together",
     .classic = true},
    {"no-comm", NULL, set_flag, FIELD(no_comm), "Merge threads and processes, by leaving out their root frames"},
    {"threads", "N", set_count, FIELD(workers),
     "Threads to work on; by default one per processor, up to 8, or 16 for many inputs", .letter = 'n',
     .alias = "nthreads", .least = 1, .most = 256},
    {0},
};

const struct option_spec input_option_specs[] = {
    {"diff", NULL, set_flag, FIELD(diff), "Compare two profiles, BEFORE and AFTER"},
    {"prefix-file", NULL, set_flag, FIELD(prefix_file), "Put each input under a root frame with its name"},
    {0},
};
