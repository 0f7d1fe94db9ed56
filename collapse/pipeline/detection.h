/* Finding an input's format, by weighing what each format makes of its first bytes. */
#pragma once

#include "collapse/io/source.h"
#include "collapse/reader.h"

struct detection {
    const struct format *format; /* NULL if the input is empty, or on failure */
    struct head head;
    bool is_guess; /* nothing in the head is peculiar to the format */
};

/* The source is replaced if the format needs converting. */
struct detection detect_format(struct source **source, const struct read_options *options, struct diag *diag);
