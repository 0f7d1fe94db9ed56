/* The one table of forms that stackcollapse writes. */
#pragma once

#include "core/output.h"
#include "export/report.h"
#include "profile/needs.h"

/* A form is either a whole profile's or a report's. */
struct writer {
    const char *name;
    const char *endings; /* of the files that -o gives this form, separated by blanks */
    struct needs needs;
    bool is_binary; /* it is never written to a terminal */
    bool (*write_profile)(const struct profile *profile, struct output *output, struct diag *diag);
    void (*write_report)(const struct report *report, unsigned width, struct buffer *out);
};

/* The first of each kind is its default. The last has no name. */
extern const struct writer writers[];

const struct writer *writer_named(const char *name);

/* The form of that kind which a file's name asks for, or else the default. The path may be NULL. */
const struct writer *writer_for_path(const char *path, bool of_report);
