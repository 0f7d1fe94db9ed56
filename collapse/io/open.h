/* Opening an input, with its compression and byte order marks undone. */
#pragma once

#include "collapse/io/source.h"

/* What messages call the input at this path. */
const char *source_name(const char *path);

/* "-" is standard input. The path is borrowed. NULL if the file cannot be opened. */
struct source *source_open(const char *path, atomic_ullong *progress, struct diag *diag);

/* Takes over the descriptor. */
struct source *source_of_fd(int fd, const char *name, atomic_ullong *progress);

/* The bytes are borrowed until the source is freed. */
struct source *source_of_bytes(struct slice bytes, const char *name);
