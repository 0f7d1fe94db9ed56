/* All the binaries of one input. Each is loaded when first needed, and only from a file that is known to be the one
 * that ran. Nothing is fetched over a network. */
#pragma once

#include "collapse/symbols/binary.h"
#include "core/names.h"

/* How many binaries may hold files open. A JIT needs two descriptors and a file needs one, so the total stays well
 * within the usual limit of 1024. */
enum { MOST_HELD_FILES = 512, MOST_HELD_JITS = 128 };

struct binaries {
    struct origin origin;

    pthread_mutex_t lock;
    struct names *keys;
    VEC(struct binary *) all;

    /* Rings of the binaries that hold files open. When a ring is full, the oldest binary's files are closed, and have
     * to be found again when it is loaded. */
    struct binary *held_files[MOST_HELD_FILES], *held_jits[MOST_HELD_JITS];
    size_t held_file_count, held_jit_count;
};

struct binaries *binaries_new(const char *symfs);
void binaries_free(struct binaries *store);

/* Finds or adds a binary, without loading it. The store owns it. Any thread may call this. A file that is added this
 * way is later opened by its path, with no proof that it is the one that ran. */
struct binary *binaries_get(struct binaries *store, enum binary_kind kind, struct slice path,
                            const struct build_id *build_id);

/* These find or add a file that a process mapped, or a JIT's code. For a live recording they open the files at once,
 * because the process may end or the file be replaced before a sample is named. `started` is the time of the process's
 * fork or exec by perf's clock, or 0. Only one thread may call these two and binaries_hold_jit_maps(). */
struct binary *binaries_get_file(struct binaries *store, const struct mapped_file *mapped);
struct binary *binaries_get_jit(struct binaries *store, const struct mapped_file *mapped, uint64_t started);

/* Opens the maps that live JITs have created since the last call. */
void binaries_hold_jit_maps(struct binaries *store);

/* Whether the binary's names have to wait for binaries_load_late(). A live JIT's map is not complete until the
 * recording ends, so until then binary_load() gives it no symbols. */
static inline bool binary_is_named_late(const struct binary *binary)
{
    return binary->kind == BINARY_JIT && binary->origin->is_live;
}

/* binary_load() reads a binary's files and symbols, unless that was done already. Any thread may call it.
 * binary_load_now() is its slow path. */
void binary_load_now(struct binary *binary);

static inline void binary_load(struct binary *binary)
{
    if (!binary->is_loaded)
        binary_load_now(binary);
}

/* When the recording has ended, reads the maps of the live JITs that binary_load() was called for. */
void binaries_load_late(struct binaries *store);
