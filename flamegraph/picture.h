/* The static picture: what shows where no script runs. */
#pragma once

#include "flamegraph/layout.h"
#include "flamegraph/xml.h"

/* Returns the height in pixels of what picture_write() draws, with its headings and captions. */
unsigned picture_height(const struct graph *graph, const struct layout *layout);
void picture_write(struct xml *xml, const struct graph *graph, const struct layout *layout);
