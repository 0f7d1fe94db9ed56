/* What opreport's text and XML have in common: functions, their counts, and perhaps the arcs between them. */
#pragma once

#include "collapse/shapes/call_graph.h"
#include "collapse/shapes/metric_columns.h"
#include "collapse/syntax/file_line.h"

/* A part that the report does not give is empty. */
struct place {
    struct slice application, image, symbol;
    struct slice file; /* this and `line` say where the symbol starts */
    uint32_t line;
};

/* These return the frame for an image or an application, which is named after its file. */
frame_id oprofile_image_frame(struct sink *sink, struct slice image);
frame_id oprofile_application_frame(struct sink *sink, struct slice application);

/* Makes the sink's stack application;image;symbol. */
void oprofile_set_stack(struct sink *sink, const struct place *place);

/* Returns the call graph's function for a place, and adds it if it is new. */
function_id oprofile_function(struct sink *sink, struct call_graph *graph, const struct place *place);

void oprofile_add_self(struct sink *sink, struct call_graph *graph, function_id function, weight_t count);

/* Adds a column for an event that was counted. Call it in the order in which the report lists its events. */
void oprofile_add_event(struct sink *sink, metric_columns *events, struct slice name);

/* Offers the events as metrics, and keeps those that the output can use. If the report names no event, it gets one
 * column with no metric. */
void oprofile_offer_events(struct sink *sink, metric_columns *events);
