/* Checking the regular expressions that users give. */
#pragma once

#include "core/buffer.h"

/* False if the pattern is no POSIX extended regular expression, or has Perl syntax that POSIX would take for
 * something else, as `\d` for the letter d. `allowed` then says what to write. */
bool pattern_check(const char *pattern, struct buffer *allowed);
