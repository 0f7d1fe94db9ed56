/* The forms that a report is written in. */
#pragma once

#include "export/report.h"

/* In text, names are cut so that a row fits `width` columns, unless that is 0. */
void report_write_text(const struct report *report, unsigned width, struct buffer *out);
void report_write_markdown(const struct report *report, unsigned width, struct buffer *out);
void report_write_json(const struct report *report, unsigned width, struct buffer *out);
