/* SystemTap's print_stack() and print_ustack(), each followed by a count:
 *
 *      0xffffffff8103ce3b : native_safe_halt+0xb/0x10 [kernel]
 *     	2
 */
#include "collapse/shapes/counted_stacks.h"
#include "collapse/tidy.h"

/* A frame is `ADDRESS : SYMBOL [MODULE]`, or just an address if it has no symbol. */
static bool is_frame(struct slice line)
{
    line = slice_trim_left(line);
    return slice_take(&line, "0x") && slice_take_while(&line, is_hex).size &&
           (!line.size || slice_starts(line, " : ") || slice_starts(line, " [") || slice_starts(line, " (inexact)"));
}

static bool is_telling(struct slice line)
{
    return is_frame(line) && slice_holds(line, " : ");
}

static void read_frame(struct sink *sink, struct slice line, unsigned variant)
{
    struct slice symbol = slice_trim_left(line), module = SLICE("");
    slice_drop_suffix(&symbol, " (inexact)");
    if (slice_last(symbol) == ']' && slice_cut_last(symbol, " [", &symbol, &module))
        module = slice_take_until(&module, ']');
    slice_cut_last(module, "+0x", &module, NULL);
    struct slice rest = symbol, address = slice_take_word(&rest), location;
    struct frame_details details = {.module = module};
    if (slice_is(module, "kernel") || tidy_is_kernel_address(address))
        details.kind = KIND_KERNEL;
    slice_cut(symbol, " : ", NULL, &symbol);
    /* print_ubacktrace_fileline() adds ` at FILE:LINE` after the function's size. */
    if (slice_cut_last(symbol, "/0x", &symbol, &rest) && slice_cut(rest, " at ", NULL, &location))
        tidy_read_location(location, &details);
    sink_push(sink, slice_starts(symbol, "0x") ? tidy_nameless_name(sink, module)
                                               : tidy_name(sink, tidy_drop_offset(symbol)));
    sink_describe_leaf(sink, &details);
}

static void parse(const void *plan, struct sink *sink)
{
    counted_stacks_read(&(struct counted_stacks){is_frame, read_frame}, sink);
}

const struct format format_systemtap = {
    .name = "systemtap",
    .summary = "SystemTap backtraces with counts",
    .aliases = "stap",
    .is_telling = is_telling,
    .starts_record = counted_starts_record,
    .parse = parse,
};
