/* Reading a command line by tables of options. */
#pragma once

#include "core/options.h"

/* Parses a list of arguments that ends in NULL. It accepts `--name=x`, `--name x`, `-name x`, any unique prefix of a
 * name, and several letters after one dash. Arguments that are not options are appended to `operands`. The operands and
 * the options' fields point into the arguments, and do not copy them. */
bool options_parse(const struct option_group *groups, const char *const *arguments, string_list *operands,
                   struct diag *diag);
