/* The words that go with a picture, whether it is an SVG or text. A function that takes `out` appends to it. */
#pragma once

#include "flamegraph/layout.h"

/* Returns a frame's name. The root's is `all`. */
struct slice caption_name(const struct graph *graph, node_id node);

/* A frame's weight and share, or its change, in parentheses. */
void caption_weights(const struct graph *graph, node_id node, struct buffer *out);

/* A frame's share of the full width or, in a differential, its change: `12.50%`, `+3.00%`, `new` or `gone`. */
void caption_share(const struct graph *graph, node_id node, int decimals, struct buffer *out);

/* The whole profile's weight and metric. */
void caption_total(const struct graph *graph, struct buffer *out);

/* What the colours mean, if anything. The text starts with ". ", so that it can follow caption_total(). */
void caption_colors(const struct graph *graph, struct buffer *out);

/* The name and id of a lane's thread. */
void caption_lane(const struct graph *graph, const struct lane_place *lane, struct buffer *out);

/* A time in seconds, with enough decimals to distinguish times that are `step_ns` apart. */
void caption_seconds(struct buffer *out, double time_ns, double step_ns);

#define CAPTION_UNTIMED_AXIS "The axis is not time: stacks are in the input's order, and any threads lie end to end"
