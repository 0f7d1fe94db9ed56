/* What there is to tell the user. Library code fills it in; only a command prints it. One thread at a time. */
#pragma once

#include "core/buffer.h"

enum exit_status { EXIT_OK, EXIT_FAILED, EXIT_MISUSED, EXIT_REGRESSED };

struct diag {
    enum exit_status status;
    struct buffer error; /* the first only */
    VEC(char *) notes;
    /* Each kind has its own limit, so that notes on single inputs cannot crowd out those on the whole. */
    size_t own_note_count, appended_note_count;
};

/* These return false, so that a failing function can return them. */
PRINTF_LIKE(2) bool diag_fail(struct diag *diag, const char *format, ...);
PRINTF_LIKE(2) bool diag_misuse(struct diag *diag, const char *format, ...);

/* The work was done, and what it found is a regression. Any error takes precedence. */
PRINTF_LIKE(2) void diag_regression(struct diag *diag, const char *format, ...);

/* A note that was already made is not made again. */
PRINTF_LIKE(2) void diag_note(struct diag *diag, const char *format, ...);

/* Takes on another's notes and error. */
void diag_append(struct diag *diag, const struct diag *other);

/* Prints the notes and the error to standard error, frees them, and gives the exit status. */
int diag_report(struct diag *diag, const char *program, bool quiet);

void diag_free(struct diag *diag);
