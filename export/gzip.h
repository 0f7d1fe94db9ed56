/* Writing a gzip stream to an output. */
#pragma once

#include "core/output.h"

struct gzip;

/* Starts a stream, which borrows the output until gzip_end(). */
struct gzip *gzip_begin(struct output *output);

/* Compresses the bytes into the output and empties their buffer, if enough have gathered. */
void gzip_drain(struct gzip *gzip, struct buffer *bytes);

/* Compresses the last bytes, and frees the stream. */
void gzip_end(struct gzip *gzip, struct buffer *bytes);
