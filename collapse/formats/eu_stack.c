/* elfutils' eu-stack, also with -m, -s, -i or -v. Each thread's stack counts once.
 *
 *     PID 31802 - process
 *     TID 31802:
 *     #0  0x00007ff39acd4517 std::thread::join() - /usr/lib/libstdc++.so.6
 */
#include "collapse/reader.h"
#include "collapse/tidy.h"

static bool is_thread(struct slice line)
{
    return slice_take(&line, "TID ") && slice_drop_suffix(&line, ":") && slice_all(line, is_digit);
}

static bool is_process(struct slice line)
{
    return slice_take(&line, "PID ") && slice_take_while(&line, is_digit).size && slice_starts(line, " - ");
}

/* gdb's frames start in the same way, but have ` in ` after the address. */
static bool is_frame(struct slice line)
{
    return slice_take(&line, "#") && slice_take_while(&line, is_digit).size &&
           slice_starts(slice_take_word(&line), "0x") && !slice_starts(line, " in ");
}

static bool starts_record(const void *plan, struct slice previous, struct slice line)
{
    return is_process(line);
}

static void read_frame(struct sink *sink, struct slice line, unsigned variant)
{
    struct slice module = SLICE("");
    slice_take_word(&line);
    slice_take_word(&line);
    slice_take(&line, " - 1"); /* -v puts this after a return address */
    slice_cut_last(line, " - ", &line, &module);
    line = slice_trim(line);
    sink_push(sink, line.size ? tidy_name(sink, line) : tidy_nameless_name(sink, module));
    sink_describe_leaf(sink, &(struct frame_details){.module = tidy_module(module)});
}

static void end_stack(struct sink *sink, name_id process, name_id thread)
{
    if (sink->options->tid)
        sink_push_process(sink, thread);
    if (sink->options->pid && process)
        sink_push_process(sink, process);
    sink_emit_reversed(sink, 1);
}

static void parse(const void *plan, struct sink *sink)
{
    name_id process = NO_NAME, thread = NO_NAME;
    struct slice process_id = SLICE("");
    sink->metric = sink_metric(sink, SLICE("stacks"), SLICE("stacks"));
    for (struct slice line; sink_line(sink, &line);) {
        if (thread && is_frame(line)) {
            sink_push_line(sink, line, read_frame);
        } else if (is_thread(line) || is_process(line)) {
            if (thread)
                end_stack(sink, process, thread);
            struct slice kind = slice_take_word(&line), id = slice_take_word(&line);
            slice_drop_suffix(&id, ":");
            bool is_shown = sink->options->pid || sink->options->tid;
            name_id name =
                is_shown ? sink_name_printf(sink, "%.*s=%.*s", SLICE_ARG(kind), SLICE_ARG(id)) : sink_name(sink, kind);
            thread = slice_is(kind, "TID") ? name : NO_NAME;
            process = thread ? process : name;
            if (thread)
                sink->thread = sink_thread(sink, SLICE(""), id, process_id);
            else
                process_id = id;
        } else if (slice_starts(line, "    ") || slice_starts(line, "eu-stack:")) { /* -s and -b add indented lines */
            struct frame_details details = {0};
            if (sink_wants_details(sink) && is_blank(line.data[0]) &&
                tidy_read_location(slice_trim_left(line), &details))
                sink_describe_leaf(sink, &details);
            sink_pass_over(sink);
        } else if (line.size) {
            sink_unreadable(sink);
        }
    }
    if (thread)
        end_stack(sink, process, thread);
}

const struct format format_eu_stack = {
    .name = "eu-stack",
    .summary = "elfutils' eu-stack",
    .aliases = "elfutils",
    .standing = STANDING_DUMP,
    .is_telling = is_thread,
    .starts_record = starts_record,
    .parse = parse,
};
