/* The colours around the frames. */
#pragma once

#include "flamegraph/draw_options.h"

struct surround {
    enum theme theme;
    color paper, ink, faint_ink, thin_frames;
};

extern const struct surround dark_surround;

/* Chooses the colours from --theme, --bgcolors, --uicolor and the palette. */
struct surround surround_of(const struct draw_options *options);
