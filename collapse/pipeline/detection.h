/* Finding an input's format, by weighing what each format makes of its first bytes. */
#pragma once

#include "collapse/io/source.h"
#include "collapse/reader.h"

struct detection {
    const struct format *format; /* NULL if the input is empty, or on failure */
    struct head head;
    bool is_guess; /* the format is only plausible: nothing in the head proves it */
};

/* Finds the source's format, or confirms the one that the user named. The head points into the source's buffer. If the
 * format needs converting, `*source` is replaced by the converted one. */
struct detection detect_format(struct source **source, const struct read_options *options, struct diag *diag);
