/* All the binaries of one input. Each is loaded when first needed, and only from a file that is known to be the one
 * that ran. Nothing is fetched over a network. */
#pragma once

#include "collapse/symbols/binary.h"
#include "core/names.h"

/* A JIT takes two descriptors and a file one, so this stays well within the usual limit of 1024. */
enum { MOST_HELD_FILES = 512, MOST_HELD_JITS = 128 };

struct binaries {
    struct origin origin;

    pthread_mutex_t lock;
    struct names *keys;
    VEC(struct binary *) all;

    /* Those that hold descriptors. When a ring is full, the oldest lets go, and must be found again when it is loaded.
     */
    struct binary *held_files[MOST_HELD_FILES], *held_jits[MOST_HELD_JITS];
    size_t held_file_count, held_jit_count;
};

struct binaries *binaries_new(const char *symfs);
void binaries_free(struct binaries *store);

/* Finds or adds the binary, without loading it. Any thread may call it. A file is taken with no proof. */
struct binary *binaries_get(struct binaries *store, enum binary_kind kind, struct slice path,
                            const struct build_id *build_id);

/* The same for a file that a process mapped, and for a JIT's code. For live input they take hold of the files at once,
 * since a process may end, and a file be replaced, before a sample is named. One thread calls these three. `started` is
 * the time of the process's fork or exec by perf's clock, or 0. */
struct binary *binaries_get_file(struct binaries *store, const struct mapped_file *mapped);
struct binary *binaries_get_jit(struct binaries *store, const struct mapped_file *mapped, uint64_t started);

/* Takes hold of the maps that live JITs have begun since the last call. */
void binaries_hold_jit_maps(struct binaries *store);

/* A live JIT's map is not whole until the recording ends, so until then it is loaded with no symbols. */
static inline bool binary_is_named_late(const struct binary *binary)
{
    return binary->kind == BINARY_JIT && binary->origin->is_live;
}

void binary_load_now(struct binary *binary);

static inline void binary_load(struct binary *binary)
{
    if (!binary->is_loaded)
        binary_load_now(binary);
}

/* When the recording has ended, reads the maps of the live JITs that binary_load() was called for. */
void binaries_load_late(struct binaries *store);
