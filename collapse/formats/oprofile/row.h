/* The rows of opreport's text. */
#pragma once

#include "collapse/formats/oprofile/report.h"

/* Which columns a report has. */
struct columns {
    size_t groups; /* of a count and its percentages: one for each event, thread or processor */
    bool has_address, has_cumulative_count, has_cumulative_percent, has_difference;
    bool has_line, has_image, has_application;
    bool is_summary;
};

/* Reads the heading of a symbol report or a summary. */
bool oprofile_read_heading(struct slice line, struct columns *columns);

/* Works out the columns from a row, for a report made with -n. */
bool oprofile_guess_columns(struct slice line, struct columns *columns);

struct row {
    weight_t count;
    bool is_only_in_first; /* of the two profiles in a differential report */
    double percent;        /* of the first group */
    bool has_fraction;     /* some percentage is more than a bare 0 */
    struct slice rest;     /* after the numbers */
};

/* Counts one group, or with SIZE_MAX all. False if the line is no row. */
bool oprofile_read_row(struct slice line, const struct columns *columns, size_t group, struct row *row);

struct place oprofile_read_place(struct slice rest, const struct columns *columns);
