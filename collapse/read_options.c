#include "collapse/read_options.h"

#include "collapse/format.h"

#define FIELD(name) offsetof(struct read_options, name)

static bool set_format(const struct option_spec *spec, const char *value, void *field, struct buffer *allowed)
{
    const struct format *format = *(const struct format **)field = format_named(slice_of(value));
    buffer_add_text(allowed, "one of ");
    format_list_names(allowed);
    return format != NULL;
}

const struct option_spec read_option_specs[] = {
    {"format", "NAME", set_format, FIELD(format), "Read the input as this format, whatever it looks like"},
    {"metric", "NAME", set_text, FIELD(metric), "Weigh by this event, sample type, column or map",
     .alias = "event-filter"},
    {"samples", NULL, set_flag, FIELD(samples), "Count samples instead of adding up their weights"},
    {"no-demangle", NULL, set_flag, FIELD(no_demangle), "Leave mangled C++ and Rust names as they are"},
    {"no-diff", NULL, set_flag, FIELD(no_diff), "Never take folded text for a differential"},
    {"strict", NULL, set_flag, FIELD(strict), "Fail on a line that cannot be read, instead of counting it"},
    {"threads", "N", set_count, FIELD(threads), "Threads to read with; by default one per processor, up to 8",
     .letter = 'n', .alias = "nthreads", .least = 1, .most = 256},
    {0},
};

const struct option_spec perf_option_specs[] = {
    {"pid", NULL, set_flag, FIELD(pid), "Add the process id to the root frame"},
    {"tid", NULL, set_flag, FIELD(tid), "Add the process and thread ids to the root frame"},
    {"kernel", NULL, set_flag, FIELD(kernel), "Mark kernel frames with _[k]"},
    {"jit", NULL, set_flag, FIELD(jit), "Mark JIT frames with _[j]"},
    {"all", NULL, set_flag, FIELD(all), "Both --kernel and --jit"},
    {"addrs", NULL, set_flag, FIELD(addrs), "Add the address to frames that have no symbol"},
    {"srcline", NULL, set_flag, FIELD(srcline), "Add the source lines that perf script -F +srcline prints"},
    {0},
};
