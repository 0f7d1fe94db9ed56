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

/* A LEAF has no children, a LINK has one, and a FORK has more. A weight is stored for all but a plain LINK. */
enum shape { LEAF, LINK, WEIGHTED_LINK, FORK };

/* A sample's flags, which are stored below the number of its metric. TAKES_THE_REST means that the sample has all the
 * weight that its stack has left, and COUNT_IS_WEIGHT that its count equals its stored weight. */
enum { IS_SPAN = 1, TAKES_THE_REST = 2, COUNT_IS_WEIGHT = 4, FLAG_BITS = 3 };

enum { MAX_PACKED_METRICS = 64 };

/* Maps the differences 0, -1, 1, -2... to 0, 1, 2, 3..., so that small ones make short varints. A negative difference
 * is an unsigned number that has wrapped around. */
static inline weight_t zigzag(weight_t difference)
{
    return difference >> 127 ? ~(difference << 1) : difference << 1;
}

static inline weight_t unzigzag(weight_t stored)
{
    return stored & 1 ? ~(stored >> 1) : stored >> 1;
}

/* Returns weight / divisor. Most weights fit 64 bits, where dividing is one instruction and not a call. */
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
    struct buffer *sections; /* by tag; the deflater may already have taken the start of a section */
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

/* Reads the sections that pack_samples() writes. Call it after the tree is read. Returns false if the samples are
 * damaged, or do not add up to the tree's weights. */
bool unpack_samples(struct unpacker *unpacker);

/* Reads a length and that many bytes from a section, and interns them. An empty text gives NO_NAME. */
static inline name_id unpack_text(struct unpacker *unpacker, enum section section)
{
    struct slice text = cursor_sized(&unpacker->sections[section]);
    return text.size ? names_intern(unpacker->profile->names, text) : NO_NAME;
}
