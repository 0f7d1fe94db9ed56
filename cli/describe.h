/* Writes a program's --help, its man page's source and its shell completions. All come from the option tables, so they
 * cannot disagree with the parser. */
#pragma once

#include "core/options.h"

enum description { DESCRIBE_HELP, DESCRIBE_MARKDOWN, DESCRIBE_BASH, DESCRIBE_ZSH, DESCRIBE_FISH };

/* Ends with NULL. */
extern const char *const description_names[];

struct program {
    const char *name, *usage, *summary; /* a usage or summary may have several lines */
    const struct option_group *groups;
};

void describe(const struct program *program, enum description form, struct buffer *out);
