/* Output to standard output or to a file. A regular file is replaced whole when the output is committed, or not at all.
 * This installs signal handlers, so it is for the commands and not for the library. */
#pragma once

#include "core/output.h"

static inline bool is_standard_output(const char *path)
{
    return !path || strcmp(path, "-") == 0;
}

/* Opens a file, or standard output if the path is NULL or "-". The path is borrowed until the output ends. */
bool output_open(struct output *output, const char *path, struct diag *diag);

/* Whether committing would replace or create a regular file, as opposed to writing to a stream or a device. */
static inline bool output_replaces_file(const struct output *output)
{
    return output->target != NULL;
}

/* Either of these ends the output and frees it. Committing writes the rest and puts the file in place; abandoning
 * leaves any old file as it was. Abandoning an output that has already ended does nothing. */
bool output_commit(struct output *output, struct diag *diag);
void output_abandon(struct output *output);

/* Whether both paths lead to one regular file. "-" is standard input. */
bool is_same_file(const char *input_path, const char *output_path);
