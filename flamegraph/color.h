/* Colours, as 0xRRGGBB. */
#pragma once

#include "core/slice.h"

typedef uint32_t color;

/* The value of an option that may be absent. A zeroed struct means that it is. */
struct optional_color {
    bool is_set;
    color value;
};

/* Reads `#rrggbb` or `rgb(r,g,b)`. Returns false for any other text. */
bool color_parse(struct slice text, color *result);

/* Mixes two colours. A share of 0 gives `a`, and a share of 1 gives `b`. */
color color_mix(color a, color b, double share);

/* Whether white text has more contrast on it than black. */
bool color_is_dark(color background);
