/* Reads a call tree that was exported as a table: a line of headings, and then a row for each node. */
#pragma once

#include "collapse/shapes/documents.h"
#include "collapse/shapes/indented_tree.h"
#include "collapse/syntax/table.h"

/* A format sets the sink in `tree`, and the fields from `context` on. It leaves the rest zero. */
struct tree_table {
    struct table table;
    struct indented_tree tree;

    void *context; /* passed to the two functions that read */
    bool (*is_header)(struct slice line);
    /* Must add the headings to `table`, and reset anything that the format keeps about an earlier table. */
    void (*read_header)(void *context, struct slice line);
    enum line_kind (*read_row)(void *context, struct slice line);
};

/* Reads all of the sink's lines. Each header after the first starts another document. Nothing is left to free. */
void tree_table_read(struct tree_table *reader);
