/* Which colour a name gets. A palette has few shades, so that a picture needs few paths. */
#pragma once

#include "flamegraph/color.h"

/* Ends with NULL. The first is the default. */
extern const char *const palette_names[];

/* Returns a name's colour in the palette with this index in palette_names. With `by_hash`, which is --hash, names that
 * start alike get the same colour. `seed` is 0 unless the colours are to be random. */
color palette_color(unsigned number, bool by_hash, struct slice name, uint64_t seed);

/* Returns the background that a palette has in the light theme. */
color palette_background(unsigned palette);

/* Looks up a name that --bgcolors accepts, such as `yellow`. Returns false for any other. */
bool palette_background_named(const char *name, color *background);

/* The cool colours of frames that mostly wait. */
enum { WAITING_SHADES = 7 };
color palette_waiting_shade(unsigned shade);

/* Two scales of SCALE_STEPS colours: from narrow to wide, for --colordiffusion, and from shrunk to grown. */
enum { SCALE_STEPS = 21 };
color palette_width_step(unsigned step);
color palette_change_step(unsigned step);
