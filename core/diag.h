/* The error and the notes to give the user. Any code may add to them, but only a command prints them. All zeros is an
 * empty diag. Only one thread at a time may use one. */
#pragma once

#include "core/buffer.h"

enum exit_status { EXIT_OK, EXIT_FAILED, EXIT_MISUSED, EXIT_REGRESSED };

struct diag {
    enum exit_status status;
    struct buffer error; /* only the first error is kept */
    VEC(char *) notes;
    /* Notes from diag_note() and from diag_append() are limited separately, so that notes about single inputs cannot
     * crowd out those about the whole run. */
    size_t own_note_count, appended_note_count;
};

/* These set the error: the first for bad input or a failed operation, the second for a wrong command line. They return
 * false, so that a failing function can end with `return diag_fail(...)`. */
PRINTF_LIKE(2) bool diag_fail(struct diag *diag, const char *format, ...);
PRINTF_LIKE(2) bool diag_misuse(struct diag *diag, const char *format, ...);

/* Says that the work succeeded but found a regression. A real error, earlier or later, takes precedence. */
PRINTF_LIKE(2) void diag_regression(struct diag *diag, const char *format, ...);

/* Adds a note, unless the same one is there already. */
PRINTF_LIKE(2) void diag_note(struct diag *diag, const char *format, ...);

/* Copies the notes of `other`, and also its error unless `diag` has one. */
void diag_append(struct diag *diag, const struct diag *other);

/* Prints the notes and the error to standard error, frees them, and gives the exit status. */
int diag_report(struct diag *diag, const char *program, bool quiet);

void diag_free(struct diag *diag);
