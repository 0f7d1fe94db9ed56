/* Reading a command line by tables of options. */
#pragma once

#include "core/options.h"

/* Takes `--name=x`, `--name x`, `-name x`, unique prefixes and bundled letters. The rest goes to `operands`. */
bool options_parse(const struct option_group *groups, const char *const *arguments, string_list *operands,
                   struct diag *diag);
