/* Reading the small files that options name, in whatever encoding and line endings an input may have. */
#pragma once

#include "core/diag.h"

/* Gives what was expected, if the line is wrong, else NULL. */
typedef const char *table_line_reader(void *context, struct slice line);

/* Passes each line that is not blank. */
bool table_file_read(const char *path, table_line_reader *read_line, void *context, struct diag *diag);
