/* What logs put before each line of a program's output. */
#pragma once

#include "core/slice.h"

/* The size of the time stamp or container name that a log put before a line, with its blank. 0 if there is none. */
size_t log_prefix_size(struct slice line);
