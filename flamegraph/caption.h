/* The words that go with a picture, whether it is an SVG or text. Each function adds to `out`. */
#pragma once

#include "flamegraph/layout.h"

struct slice caption_name(const struct graph *graph, node_id node);

/* A frame's weight and share, or its change, in parentheses. */
void caption_weights(const struct graph *graph, node_id node, struct buffer *out);

/* A frame's share of the full width or, in a differential, its change: `12.50%`, `+3.00%`, `new` or `gone`. */
void caption_share(const struct graph *graph, node_id node, int decimals, struct buffer *out);

/* The whole profile's weight and metric. */
void caption_total(const struct graph *graph, struct buffer *out);

/* What the colours mean, where they mean something. Each sentence starts with the full stop of the one before. */
void caption_colors(const struct graph *graph, struct buffer *out);

void caption_lane(const struct graph *graph, const struct lane_place *lane, struct buffer *out);

/* Has as many decimals as it takes to tell apart times that are `step_ns` from each other. */
void caption_seconds(struct buffer *out, double time_ns, double step_ns);

#define CAPTION_UNTIMED_AXIS "The axis is not time: stacks are in the input's order, and any threads lie end to end"
