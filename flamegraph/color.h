/* Colours, as 0xRRGGBB. */
#pragma once

#include "core/slice.h"

typedef uint32_t color;

/* For an option that may be absent. All zeros is none. */
struct optional_color {
    bool is_set;
    color value;
};

/* `#rrggbb` or `rgb(r,g,b)` */
bool color_parse(struct slice text, color *result);

/* From `a` at 0 to `b` at 1. */
color color_mix(color a, color b, double share);

/* Whether white text has more contrast on it than black. */
bool color_is_dark(color background);
