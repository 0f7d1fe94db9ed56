/* The code that a profile's addresses lie in: programs, libraries, the kernel and JITs. Each is loaded when first
 * needed, and only from a file that is known to be the one that ran. Nothing is fetched over a network. */
#pragma once

#include "collapse/symbols/build_id.h"
#include "collapse/symbols/symbol_table.h"
#include "core/buffer.h"
#include "core/names.h"

#include <pthread.h>
#include <stdatomic.h>
#include <time.h>

enum binary_kind { BINARY_FILE, BINARY_VDSO, BINARY_KERNEL, BINARY_JIT, BINARY_NONE };

struct binary {
    struct binaries *store;
    enum binary_kind kind;
    struct slice path;
    struct build_id build_id;

    pthread_mutex_t lock; /* of loading, and of all use of libdw */
    atomic_bool is_loaded;
    const char *problem; /* why it has few names or none: the end of a sentence that starts with its name */
    struct symbol_table symbols;
    struct Elf *code, *debug; /* either may be NULL, and they may be one */
    char *image;              /* what `code` reads, if that is no file */
    VEC(struct segment { uint64_t offset, size, address; }) segments;
    struct Dwarf *dwarf;
    bool has_tried_dwarf;
    struct unwind_rules *unwind_rules;
    struct inline_index *inline_index;
};

struct binaries {
    const char *symfs;          /* a folder that stands for the root, or "" */
    time_t recorded_at;         /* a file with no build id to check must not be newer; 0 if not known */
    struct slice release;       /* of the kernel that ran; empty if not known */
    struct slice kernel_anchor; /* a symbol, and where it was */
    uint64_t kernel_anchor_address;

    pthread_mutex_t lock;
    struct names *keys;
    VEC(struct binary *) all;
};

struct binaries *binaries_new(const char *symfs);
void binaries_free(struct binaries *store);

/* Finds or adds the binary, without loading it. Any thread may call it. */
struct binary *binaries_get(struct binaries *store, enum binary_kind kind, struct slice path,
                            const struct build_id *build_id);

void binary_load_now(struct binary *binary);

static inline void binary_load(struct binary *binary)
{
    if (!binary->is_loaded)
        binary_load_now(binary);
}

/* Of a loaded binary: the address that its symbols use for an offset in its file. */
bool binary_address(const struct binary *binary, uint64_t offset, uint64_t *address);

/* With the binary's lock held. NULL if it has no debugging information. */
struct Dwarf *binary_dwarf(struct binary *binary);

/* The path of a file in perf's build-id cache, such as `elf` or `kallsyms`. */
char *binary_cache_path(const struct binary *binary, const char *file, struct buffer *path);

/* A descriptor, or -1 unless the path leads to a regular file: a profile could name a FIFO or a device. */
int binary_open_regular(const char *path);
