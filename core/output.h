/* Buffered writing to standard output or a file. A regular file is replaced whole when it is closed, or not at all. */
#pragma once

#include "core/diag.h"

struct output {
    struct buffer text; /* add to this, and call output_drain() now and then */
    unsigned threads;   /* that a writer may use; 0 is one */
    int fd;
    int write_error;
    const char *name;
    struct buffer temporary; /* the path written to, until it takes the place of `target` */
    char *target;
};

/* NULL or "-" is standard output. The path is borrowed. */
bool output_open(struct output *output, const char *path, struct diag *diag);

/* Whether committing would replace or create a regular file, as opposed to writing to a stream or a device. */
static inline bool output_replaces_file(const struct output *output)
{
    return output->target != NULL;
}

/* Writes the text that has gathered, and then these bytes. False once a write has failed. */
bool output_write(struct output *output, struct slice bytes);

static inline unsigned output_threads(const struct output *output)
{
    return MAX(output->threads, 1);
}

void output_flush(struct output *output);

/* Writes the text if enough has gathered. False once a write has failed. */
static inline bool output_drain(struct output *output)
{
    if (output->text.size >= 128 << 10)
        output_flush(output);
    return !output->write_error;
}

/* Either ends the output. Abandoning one that has ended does nothing. */
bool output_commit(struct output *output, struct diag *diag);
void output_abandon(struct output *output);

/* Whether both paths lead to one regular file. "-" is standard input. */
bool is_same_file(const char *input_path, const char *output_path);

/* Whether a file's name has one of these endings, which are separated by blanks, in any case. */
bool path_has_ending(const char *path, const char *endings);
