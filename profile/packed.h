/* The packed form of a tree, which an SVG carries. docs/svg-format.md specifies it. */
#pragma once

#include "profile/outline.h"

enum { PACKED_VERSION = 1 };

/* That is some hundred million nodes. */
enum { MAX_UNPACKED_SIZE = 256 << 20 };

enum section { NAMES, STEPS, CALLEES, FORKS, WEIGHTS, FILLS, SECTION_COUNT };
enum shape { LEAF, LINK, WEIGHTED_LINK, FORK };

/* Puts the deflated form in `out`, which is empty. `fills` holds a number for each of the outline's sorted names.
 * False if the tree is too large or too deep to be read back. */
bool packed_write(const struct outline *outline, const uint32_t *fills, unsigned threads, struct buffer *out);

struct packed_node {
    struct decimal self[SIDE_COUNT];
    size_t depth;
    name_id name; /* as the visitor gave it; NO_NAME for the root and for a chart's gaps */
    bool has_before;
};

struct packed_visitor {
    name_id (*name)(void *context, struct slice text);
    bool (*node)(void *context, const struct packed_node *node); /* in preorder; false stops the reading */
    void *context;
};

/* False if the data is damaged, or the visitor stopped. */
bool packed_read(struct slice inflated, const struct packed_visitor *visitor);
