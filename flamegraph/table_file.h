/* Reading the small files that options name, in whatever encoding and line endings an input may have. */
#pragma once

#include "core/diag.h"

/* Handles one line. Returns NULL if the line is good, or else a description of what was expected, for the error. */
typedef const char *table_line_reader(void *context, struct slice line);

/* Calls `read_line` for each line that is not empty. Fails at the first bad line, or if the file cannot be read. */
bool table_file_read(const char *path, table_line_reader *read_line, void *context, struct diag *diag);
