/* The code that a profile's addresses lie in: a program, a library, the kernel or a JIT's. store.h makes and loads
 * them. */
#pragma once

#include "collapse/symbols/proof.h"
#include "collapse/symbols/symbol_table.h"
#include "core/buffer.h"

#include <pthread.h>
#include <stdatomic.h>

enum binary_kind {
    BINARY_FILE,
    BINARY_VDSO,
    BINARY_KERNEL,
    BINARY_JIT,
    BINARY_KERNEL_FUNCTION, /* one that the kernel made while it ran, such as a BPF program; the path is its name */
    BINARY_NONE
};

/* The process whose JIT writes a map. */
struct jit_process {
    int64_t started_at;   /* nanoseconds since 1970, at the earliest; 0 if not known */
    int64_t succeeded_at; /* when a later process took its id; 0 if none is known to have */
    uint32_t inner_pid;   /* its id as it sees it */
    uid_t owner;          /* 0 if not known */
    int tmp_folder;       /* its own /tmp, or -1 */
};

struct binary {
    const struct origin *origin;
    enum binary_kind kind;
    uint32_t number; /* its place in the store */
    struct slice path;
    struct build_id build_id;
    struct mapped_file mapped; /* its first mapping */
    struct jit_process jit;

    pthread_mutex_t lock; /* of loading, and of all use of libdw */
    int held;             /* a descriptor of its file, kept until it is loaded, or -1 */
    atomic_bool is_loaded;
    /* Both are the end of a sentence that starts with its name. */
    const char *problem; /* why it has few names or none */
    const char *note;    /* what the user should know even if every frame has a name */
    struct symbol_table symbols;
    Elf *code, *debug;        /* either may be NULL, and they may be one */
    Elf *mini_debug;          /* from .gnu_debugdata, or NULL */
    Elf *shared_debug;        /* what dwz moved out of `debug`, or NULL */
    char *image, *mini_image; /* what `code` and `mini_debug` read, if that is no file */
    VEC(struct segment { uint64_t offset, size, address; }) segments;
    struct Dwarf *dwarf, *shared_dwarf;
    bool has_tried_dwarf;
    struct unwind_rules *unwind_rules;
    struct inline_index *inline_index;
};

/* Of a loaded binary: the address that its symbols use for an offset in its file. */
bool binary_address(const struct binary *binary, uint64_t offset, uint64_t *address);

/* Opens a file of the binary's in perf's build-id cache, such as `elf` or `kallsyms`: the cache under --symfs, or else
 * the user's. -1 if neither has it. */
int binary_open_cached(const struct binary *binary, const char *file);

/* With the binary's lock held. NULL if it has no debugging information that can be used. */
struct Dwarf *binary_dwarf(struct binary *binary);
