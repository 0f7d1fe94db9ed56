/* Where the frames of a chart over real time go. Each column of pixels shows the stack that dominates its time. */
#pragma once

#include "flamegraph/layout.h"

struct layout layout_chart(const struct graph *graph);
