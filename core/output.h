/* Buffered writing to a file descriptor or to a callback. output_file.h opens files for it. */
#pragma once

#include "core/diag.h"

struct output {
    struct buffer text; /* add to this, and call output_drain() now and then */
    unsigned threads;   /* how many a writer may use; 0 means one */
    int write_error;    /* an errno value. After the first failure, nothing more is written. */

    int fd;
    bool (*callback)(void *context, struct slice bytes); /* if set, it takes the place of `fd`; false is a failure */
    void *context;

    /* These are set only by the functions in output_file.h. */
    const char *name;
    struct buffer temporary; /* the path written to, until it takes the place of `target` */
    char *target;
};

static inline unsigned output_threads(const struct output *output)
{
    return MAX(output->threads, 1);
}

/* Writes the text that has gathered. */
void output_flush(struct output *output);

/* Writes the text if enough has gathered. Returns false once any write has failed. */
static inline bool output_drain(struct output *output)
{
    if (output->text.size >= 128 << 10)
        output_flush(output);
    return !output->write_error;
}

/* Writes the text that has gathered, and then these bytes. Returns false once any write has failed. */
bool output_write(struct output *output, struct slice bytes);

/* Whether a file's name has one of these endings, which are separated by blanks. Case does not matter. */
bool path_has_ending(const char *path, const char *endings);
