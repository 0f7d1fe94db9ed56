#include "collapse/formats/pprof/locations.h"

void locations_begin(struct locations *locations, uint64_t id)
{
    VEC_NEXT(locations->starts) = (uint32_t)locations->frames.count;
    if (id == locations->starts.count && id == locations->counted + 1)
        locations->counted++;
    else
        map_put(&locations->places, id, (uint32_t)locations->starts.count);
}

void locations_describe(struct locations *locations, size_t index, struct sink *sink, name_id module)
{
    if (!sink_wants_details(sink))
        return;
    struct frame_details details = {.module = module ? sink_text(sink, module) : SLICE("")};
    size_t end = locations_end_of(locations, index);
    for (size_t at = locations->starts.items[index]; at < end; at++) {
        details.kind = at + 1 < end ? KIND_INLINED : KIND_PLAIN;
        locations->frames.items[at] = sink_describe(sink, locations->frames.items[at], &details);
    }
}

void locations_free(struct locations *locations)
{
    map_free(&locations->places);
    free(locations->starts.items);
    free(locations->frames.items);
}
