#include "record/options.h"

#define FIELD(name) offsetof(struct record_options, name)

static bool set_call_graph(const struct option_spec *spec, const char *value, void *field, struct buffer *allowed)
{
    struct slice size = slice_of(value);
    *(const char **)field = value;
    buffer_add_text(allowed, "fp, dwarf, dwarf,BYTES or lbr");
    return slice_is(size, "fp") || slice_is(size, "dwarf") || slice_is(size, "lbr") ||
           (slice_take(&size, "dwarf,") && slice_all(size, is_digit));
}

const struct option_spec record_option_specs[] = {
    {"record", NULL, set_flag, FIELD(record), "Profile the command that follows; options end at its first word",
     .precedes_command = true},
    {"attach", "PID", set_count, FIELD(attach), "Profile a running process until it ends, or until Ctrl-C", .least = 1,
     .most = INT32_MAX},
    {"wall", NULL, set_flag, FIELD(wall), "Record where threads wait as well as where they run"},
    {"freq", "HZ", set_count, FIELD(frequency), "Samples in a second (997)", .letter = 'F', .least = 1, .most = 1e6},
    {"event", "NAME", set_list, FIELD(events), "A perf event to record; may be repeated"},
    {"call-graph", "HOW", set_call_graph, FIELD(call_graph),
     "dwarf (the default), dwarf,BYTES, or fp for programs with frame pointers"},
    {"duration", "SECONDS", set_number, FIELD(duration), "Stop after this long, and end a recorded command",
     .least = 0.001, .most = 1e9},
    {"keep", "FILE", set_text, FIELD(keep), "Keep the recording in this file"},
    {0},
};

bool record_options_check(const struct record_options *options, const string_list *operands, struct diag *diag)
{
    bool has_details = options->frequency || options->events.count || options->call_graph || options->duration > 0 ||
                       options->keep || options->wall;
    if (!wants_recording(options) && has_details)
        return diag_misuse(diag,
                           "--wall, -F, --event, --call-graph, --duration and --keep go with --record or --attach");
    if (options->attach ? options->record || operands->count : options->record && !operands->count)
        return diag_misuse(diag, "use either --record COMMAND [ARGUMENT]..., or --attach PID");
    return true;
}

void record_options_free(struct record_options *options)
{
    free(options->events.items);
}
