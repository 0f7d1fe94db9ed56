#include "profile/units.h"

struct unit unit_named(struct slice name)
{
    static const char *const times[] = {"seconds", "milliseconds", "microseconds", "nanoseconds"};
    for (unsigned i = 0; i < COUNT_OF(times); i++)
        if (slice_is(name, times[i]))
            return (struct unit){UNIT_TIME, 3 * i};
    return (struct unit){slice_is(name, "bytes") ? UNIT_BYTES : UNIT_OTHER};
}
