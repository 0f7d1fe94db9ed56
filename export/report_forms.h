/* The forms that a report is written in. */
#pragma once

#include "export/report.h"

/* Each appends the report to `out`. Only the text form uses `width`: unless it is 0, names are shortened so that a row
 * fits that many columns. */
void report_write_text(const struct report *report, unsigned width, struct buffer *out);
void report_write_markdown(const struct report *report, unsigned width, struct buffer *out);
void report_write_json(const struct report *report, unsigned width, struct buffer *out);
