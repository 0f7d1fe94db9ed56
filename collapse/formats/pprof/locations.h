/* The frames of each location in a pprof profile. Samples refer to locations by id. A location has several frames where
 * functions were inlined. */
#pragma once

#include "collapse/sink.h"

/* All zeros is an empty table. */
struct locations {
    struct map places; /* from an id to its index in `starts`, plus one */
    uint32_t counted;  /* ids from 1 up to this came in order, and need no entry in `places` */
    VEC(uint32_t) starts;
    VEC(name_id) frames; /* innermost first */
};

/* Starts a location. Add its frames next, innermost first. */
void locations_begin(struct locations *locations, uint64_t id);

static inline void locations_add_frame(struct locations *locations, name_id name)
{
    VEC_NEXT(locations->frames) = name;
}

static inline size_t locations_end_of(const struct locations *locations, size_t index)
{
    return index + 1 < locations->starts.count ? locations->starts.items[index + 1] : locations->frames.count;
}

/* Sets the module of the frames of the location at this index, and marks all but the last of them as inlined. `module`
 * may be NO_NAME. */
void locations_describe(struct locations *locations, size_t index, struct sink *sink, name_id module);

/* Pushes the location's frames, leaf first. False if there is no such location. */
static inline bool locations_push(const struct locations *locations, uint64_t id, struct sink *sink)
{
    /* Ids nearly always count up from 1. */
    uint32_t place = id <= locations->counted ? (uint32_t)id : map_get(&locations->places, id);
    if (!place)
        return false;
    size_t end = locations_end_of(locations, place - 1);
    for (size_t at = locations->starts.items[place - 1]; at < end; at++)
        sink_push(sink, locations->frames.items[at]);
    if (sink->stack.count > MAX_DEPTH)
        sink_fail_too_deep(sink);
    return true;
}

void locations_free(struct locations *locations);
