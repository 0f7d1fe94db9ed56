/* Opening an input, with its compression and byte order marks undone. */
#pragma once

#include "collapse/io/source.h"

/* What messages call the input at this path. */
const char *source_name(const char *path);

/* Opens a file, or standard input for "-". Returns NULL on failure. The source borrows the path. */
struct source *source_open(const char *path, atomic_ullong *progress, struct diag *diag);

/* The source owns the descriptor, and closes it when it is freed. */
struct source *source_of_fd(int fd, const char *name, atomic_ullong *progress);

/* The bytes are borrowed until the source is freed. */
struct source *source_of_bytes(struct slice bytes, const char *name);
