/* What the writer and the reader of the packed form share. Nothing else includes this. */
#pragma once

#include "core/cursor.h"
#include "profile/packed.h"

/* The numbers are the sections' tags, so a new one goes at the end. */
enum section {
    SECTION_SIZES,
    SECTION_METRICS,
    SECTION_NAMES,
    SECTION_STEPS,
    SECTION_CALLEES,
    SECTION_FORKS,
    SECTION_WEIGHTS,
    SECTION_FILLS,
    SECTION_FRAMES,
    SECTION_TEXTS,
    SECTION_DETAILS,
    SECTION_CLOCK,
    SECTION_THREADS,
    SECTION_TICKS,
    SECTION_OFFSETS,
    SECTION_STACKS,
    SECTION_FLAGS,
    SECTION_CHANGES,
    SECTION_COUNTS,
    SECTION_SOURCE,
    SECTION_COUNT
};

enum shape { LEAF, LINK, WEIGHTED_LINK, FORK };

/* A sample's flags. The number of its metric is stored above them. */
enum { IS_SPAN = 1, TAKES_THE_REST = 2, COUNT_IS_WEIGHT = 4, FLAG_BITS = 3 };

enum { MAX_PACKED_METRICS = 64 };

/* Differences wrap around, and are stored as 0, -1, 1, -2 and so on. */
static inline weight_t zigzag(weight_t difference)
{
    return difference >> 127 ? ~(difference << 1) : difference << 1;
}

static inline weight_t unzigzag(weight_t stored)
{
    return stored & 1 ? ~(stored >> 1) : stored >> 1;
}

/* Most weights fit 64 bits, where dividing is one instruction and not a call. */
static inline weight_t stored_weight(weight_t weight, weight_t divisor)
{
    return (weight | divisor) >> 64 ? weight / divisor : (uint64_t)weight / (uint64_t)divisor;
}

static inline void buffer_add_sized(struct buffer *out, struct slice bytes)
{
    buffer_add_varint(out, bytes.size);
    buffer_add(out, bytes);
}

struct packer {
    const struct outline *outline;
    const struct profile *profile;
    struct buffer *sections; /* by tag; the start of one may have been taken to be deflated */
    weight_t divisors[MAX_PACKED_METRICS];
    uint32_t *stacks; /* by row of the tree: the place of its node among those whose weights are stored */
};

/* Writes the sections from SECTION_CLOCK to SECTION_COUNTS. The log must not be empty. */
void pack_samples(struct packer *packer);

struct unpacker {
    struct profile *profile;
    struct cursor sections[SECTION_COUNT];
    weight_t divisors[MAX_PACKED_METRICS];
    VEC(node_id) stacks; /* the nodes whose weights are stored, if there are samples to refer to them */
};

/* Reads those sections, once the tree is read. False unless the samples add up to the tree's weights. */
bool unpack_samples(struct unpacker *unpacker);

/* A length and that many bytes. An empty text is NO_NAME. */
static inline name_id unpack_text(struct unpacker *unpacker, enum section section)
{
    struct slice text = cursor_sized(&unpacker->sections[section]);
    return text.size ? names_intern(unpacker->profile->names, text) : NO_NAME;
}
