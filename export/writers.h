/* The one table of forms that stackcollapse writes. */
#pragma once

#include "core/output.h"
#include "export/report.h"
#include "profile/needs.h"

/* A form of output. It has either `write_profile` or `write_report`, and the other is NULL. */
struct writer {
    const char *name;
    const char *endings; /* the endings of file names for which -o chooses this form, separated by blanks */
    struct needs needs;
    bool is_binary; /* it is never written to a terminal */
    bool (*write_profile)(const struct profile *profile, struct output *output, struct diag *diag);
    void (*write_report)(const struct report *report, unsigned width, struct buffer *out);
};

/* The first form for profiles and the first for reports are the defaults. An entry with no name ends the table. */
extern const struct writer writers[];

/* Returns NULL if no form has this name. */
const struct writer *writer_named(const char *name);

/* Returns the form that a file name's ending asks for, among those for reports or those for profiles. If none fits, or
 * the path is NULL, it returns the default. */
const struct writer *writer_for_path(const char *path, bool of_report);
