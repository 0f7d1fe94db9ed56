#include "profile/units.h"

const char *const time_unit_names[TIME_UNIT_COUNT] = {"seconds", "milliseconds", "microseconds", "nanoseconds"};

struct unit unit_named(struct slice name)
{
    for (unsigned i = 0; i < TIME_UNIT_COUNT; i++)
        if (slice_is(name, time_unit_names[i]))
            return (struct unit){UNIT_TIME, 3 * i};
    return (struct unit){slice_is(name, "bytes") ? UNIT_BYTES : UNIT_OTHER};
}
