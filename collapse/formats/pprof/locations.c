#include "collapse/formats/pprof/locations.h"

void locations_begin(struct locations *locations, uint64_t id)
{
    VEC_NEXT(locations->starts) = (uint32_t)locations->frames.count;
    if (id == locations->starts.count && id == locations->counted + 1)
        locations->counted++;
    else
        map_put(&locations->places, id, (uint32_t)locations->starts.count);
}

void locations_free(struct locations *locations)
{
    map_free(&locations->places);
    free(locations->starts.items);
    free(locations->frames.items);
}
