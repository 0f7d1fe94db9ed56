#include "core/diag.h"

#include "core/utf8.h"

#include <stdio.h>

/* Each of thousands of inputs could bring a note, and nobody would read them all. */
enum { MAX_NOTES = 50 };

__attribute__((format(printf, 3, 0))) static void set_error(struct diag *diag, enum exit_status status,
                                                            const char *format, va_list arguments)
{
    /* A regression is only a finding, so a failure to report it takes its place. */
    if (diag->status != EXIT_OK && diag->status != EXIT_REGRESSED)
        return;
    diag->status = status;
    diag->error.size = 0;
    buffer_vprintf(&diag->error, format, arguments);
}

bool diag_fail(struct diag *diag, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    set_error(diag, EXIT_FAILED, format, arguments);
    va_end(arguments);
    return false;
}

bool diag_misuse(struct diag *diag, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    set_error(diag, EXIT_MISUSED, format, arguments);
    va_end(arguments);
    return false;
}

void diag_regression(struct diag *diag, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    set_error(diag, EXIT_REGRESSED, format, arguments);
    va_end(arguments);
}

/* `count` points to the counter whose limit applies to this note. */
static void add_note(struct diag *diag, const char *note, size_t *count)
{
    if (*count >= MAX_NOTES)
        note = "there are more notes than these";
    VEC_EACH(made, diag->notes)
        if (strcmp(note, *made) == 0)
            return;
    VEC_NEXT(diag->notes) = allocated(strdup(note));
    ++*count;
}

void diag_note(struct diag *diag, const char *format, ...)
{
    if (diag->own_note_count > MAX_NOTES)
        return;
    struct buffer note = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&note, format, arguments);
    va_end(arguments);
    add_note(diag, buffer_string(&note), &diag->own_note_count);
    buffer_free(&note);
}

void diag_append(struct diag *diag, const struct diag *other)
{
    VEC_EACH(note, other->notes)
        add_note(diag, *note, &diag->appended_note_count);
    if (diag->status == EXIT_OK) {
        diag->status = other->status;
        buffer_add(&diag->error, buffer_slice(&other->error));
    }
}

static void print(const char *program, const char *kind, struct slice text)
{
    struct buffer line = {0};
    utf8_add_printable(&line, text);
    fprintf(stderr, "%s: %s: %s\n", program, kind, buffer_string(&line));
    buffer_free(&line);
}

int diag_report(struct diag *diag, const char *program, bool quiet)
{
    int status = (int)diag->status;
    if (!quiet)
        VEC_EACH(note, diag->notes)
            print(program, "note", slice_of(*note));
    if (diag->error.size)
        print(program, "error", buffer_slice(&diag->error));
    diag_free(diag);
    return status;
}

void diag_free(struct diag *diag)
{
    VEC_EACH(note, diag->notes)
        free(*note);
    free(diag->notes.items);
    buffer_free(&diag->error);
    *diag = (struct diag){0};
}
