#include "collapse/formats/perf/inlined.h"

#include "collapse/symbols/inlines.h"
#include "collapse/tidy.h"

static void add_line(struct sink *sink, const struct source_frame *frame)
{
    if (!frame->file)
        return;
    struct slice file = slice_of(frame->file);
    if (file.data[0] != '/' && frame->folder && frame->folder[0] == '/') {
        slice_take(&file, "./");
        file = sink_text(sink, sink_name_printf(sink, "%s/%s", frame->folder, file.data));
    }
    sink_describe_leaf(sink, &(struct frame_details){.file = file, .line = (uint32_t)frame->line});
}

void perf_push_inlined(struct sink *sink, struct binary *binary, uint64_t address, bool with_inlines,
                       bool with_last_line)
{
    source_frames frames = {0};
    bool with_all_lines = perf_wants_lines(sink->options);
    inlines_at(binary, address, with_all_lines || with_last_line, &frames);
    struct frame_details inlined = {.module = tidy_module(binary->path), .kind = KIND_INLINED};
    VEC_EACH(frame, frames) {
        if (with_inlines && frame->function)
            sink_push(sink, sink_describe(sink, tidy_name(sink, slice_of(frame->function)), &inlined));
        if (frame == &VEC_LAST(frames) || (with_inlines && with_all_lines))
            add_line(sink, frame);
    }
    free(frames.items);
}

static bool is_at(struct sink *sink, const struct binary *binary, const struct perf_frame *frame, uint64_t address)
{
    const struct symbol *symbol = symbol_table_find(&binary->symbols, address);
    uint64_t offset;
    return symbol && (!slice_hex_to_u64(frame->offset, &offset) || offset == address - symbol->start) &&
           tidy_name(sink, slice_of(symbol->name)) == tidy_name(sink, frame->symbol);
}

void perf_push_inlined_text(struct sink *sink, struct binaries *binaries, const struct perf_frame *frame,
                            bool is_caller, bool with_last_line)
{
    uint64_t printed, address = 0;
    if (!slice_starts(frame->module, "/") || !slice_hex_to_u64(frame->address, &printed))
        return;
    struct binary *binary = binaries_get(binaries, BINARY_FILE, frame->module, &(struct build_id){0});
    binary_load(binary);
    /* Current versions of perf print an offset in the file, and older ones print an address, so both are tried. */
    if (!(binary_address(binary, printed, &address) && is_at(sink, binary, frame, address)) &&
        !is_at(sink, binary, frame, address = printed))
        return;
    perf_push_inlined(sink, binary, address - is_caller, true, with_last_line);
}
