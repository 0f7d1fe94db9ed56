/* What logs put before each line of a program's output. */
#pragma once

#include "core/slice.h"

/* Returns the size of the time stamps and container names at the start of a line, including the blank after them, or 0
 * if there are none. */
size_t log_prefix_size(struct slice line);
