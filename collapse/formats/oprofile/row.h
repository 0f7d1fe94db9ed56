/* The rows of opreport's text. */
#pragma once

#include "collapse/formats/oprofile/report.h"

/* A summary's counts are right-aligned in this many columns. */
enum { SUMMARY_COUNT_WIDTH = 9 };

/* Which columns a report has. */
struct columns {
    /* A group is a count and its percentages. There is one for each event, thread or processor. */
    size_t groups;
    bool has_address, has_cumulative_count, has_cumulative_percent, has_difference;
    bool has_line, has_image, has_application;
    bool is_summary;
};

/* If the line is the heading of a symbol report or of a summary, fills in `columns` and returns true. */
bool oprofile_read_heading(struct slice line, struct columns *columns);

/* Works out the columns from a row, for a report that has no heading because it was made with -n. */
bool oprofile_guess_columns(struct slice line, struct columns *columns);

struct row {
    weight_t count;
    bool is_only_in_first; /* in a differential report, only the first profile has this symbol */
    double percent;        /* the first group's percentage */
    bool has_fraction;     /* some percentage is more than a bare 0 */
    struct slice rest;     /* the text after the numbers */
};

/* Reads a row's numbers. Its count is that of one group, or the sum of all if `group` is SIZE_MAX. Returns false if the
 * line is not a row. */
bool oprofile_read_row(struct slice line, const struct columns *columns, size_t group, struct row *row);

/* Splits a row's `rest` into its location, image, application and symbol. */
struct place oprofile_read_place(struct slice rest, const struct columns *columns);
