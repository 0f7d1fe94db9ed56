/* Checking the regular expressions that users give. */
#pragma once

#include "core/buffer.h"

/* Returns false if the pattern is not a POSIX extended regular expression, or has Perl syntax that means something else
 * in POSIX, such as `\d`, which would match the letter d. `allowed` then says what to write instead. */
bool pattern_check(const char *pattern, struct buffer *allowed);
