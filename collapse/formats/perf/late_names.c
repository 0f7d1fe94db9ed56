#include "collapse/formats/perf/late_names.h"

#include "collapse/formats/perf/naming.h"

#include <inttypes.h>
#include <stdio.h>

/* A stand-in's name holds all that is needed to name it later. In `[JIT stand-in] 3 7f2c4e10 1`, those are the binary's
 * number, the address, and whether the thread is Java's. */
#define STAND_IN "[JIT stand-in] "

unsigned late_names_push(struct sink *sink, const struct binary *binary, uint64_t address, bool in_java)
{
    sink_push(sink, sink_name_printf(sink, STAND_IN "%" PRIu32 " %" PRIx64 " %d", binary->number, address, in_java));
    return FRAME_IN_JIT;
}

static void push_final(struct sink *sink, frame_id name, void *context)
{
    const struct binaries *binaries = context;
    struct slice text = sink_text(sink, name);
    uint64_t number, address;
    bool is_stand_in =
        slice_take(&text, STAND_IN) && slice_to_u64(slice_take_word(&text), &number) && number < binaries->all.count;
    struct slice digits = slice_take_word(&text);
    if (!is_stand_in || !slice_hex_to_u64(digits, &address)) {
        sink_push(sink, name);
        return;
    }
    const struct binary *binary = binaries->all.items[number];
    const struct symbol *symbol = symbol_table_find(&binary->symbols, address);
    struct perf_frame frame = {digits, slice_of(symbol ? symbol->name : ""), binary->path};
    perf_push_frame(sink, &frame, slice_is(text, " 1"));
}

void late_names_finish(struct sink *sink, struct binaries *binaries)
{
    if (!sink->options->is_live)
        return;
    binaries_load_late(binaries);
    sink_replace_frames(sink, push_final, binaries);
}
