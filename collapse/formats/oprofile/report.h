/* What opreport's text and XML have in common: functions, their counts, and perhaps the arcs between them. */
#pragma once

#include "collapse/shapes/call_graph.h"

/* A part that the report does not give is empty. */
struct place {
    struct slice application, image, symbol;
};

/* An application's or image's frame: its file name. */
name_id oprofile_image_name(struct sink *sink, struct slice image);

/* Emits application;image;symbol. */
void oprofile_emit_flat(struct sink *sink, const struct place *place, weight_t count);

/* The place's function in the call graph. */
function_id oprofile_function(struct sink *sink, struct call_graph *graph, const struct place *place);

void oprofile_add_self(struct sink *sink, struct call_graph *graph, function_id function, weight_t count);

static inline struct metric_id oprofile_metric(struct sink *sink, struct slice event)
{
    return sink_metric(sink, event, SLICE("samples"));
}
