/* Which colour a name gets. A palette has few shades, so that a picture needs few paths. */
#pragma once

#include "flamegraph/color.h"

/* Ends with NULL. The first is the default. */
extern const char *const palette_names[];

/* `by_hash` is --hash. `seed` is 0 unless the colours are to be random. */
color palette_color(unsigned number, bool by_hash, struct slice name, uint64_t seed);

/* The light theme's background for a palette, and those that --bgcolors names. */
color palette_background(unsigned palette);
bool palette_background_named(const char *name, color *background);

/* The cool colours of frames that mostly wait. */
enum { WAITING_SHADES = 7 };
color palette_waiting_shade(unsigned shade);

/* The scales for colouring by weight: by width, and by change from shrunk to grown. */
enum { SCALE_STEPS = 21 };
color palette_width_step(unsigned step);
color palette_change_step(unsigned step);
