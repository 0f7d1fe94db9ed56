/* A binary is a piece of code that a profile's addresses lie in: a program, a library, the kernel or the output of a
 * JIT. store.h creates, loads and frees binaries. */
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
    int64_t started_at;   /* the earliest that it can have started, in nanoseconds since 1970; 0 if not known */
    int64_t succeeded_at; /* when a later process took its id; 0 if none is known to have */
    uint32_t inner_pid;   /* its id in its own PID namespace, which is the one in the map's name */
    uid_t owner;          /* 0 if not known */
    int tmp_folder;       /* a descriptor of its /tmp, which differs from ours in a container; or -1 */
};

struct binary {
    const struct origin *origin;
    enum binary_kind kind;
    uint32_t number; /* its place in the store */
    struct slice path;
    struct build_id build_id;
    struct mapped_file mapped; /* its first mapping */
    struct jit_process jit;

    pthread_mutex_t lock; /* held while loading, and during any use of libdw */
    int held;             /* a descriptor of its file, kept until it is loaded, or -1 */
    atomic_bool is_loaded;
    /* Messages for the user, or NULL. Each continues a sentence that starts with the binary's name: "is stripped.
     * ..." */
    const char *problem; /* why it has few names or none */
    const char *note;    /* what the user should know even if every frame has a name */
    struct symbol_table symbols;
    Elf *code, *debug;        /* the files with the code and with the DWARF; often the same, and either may be NULL */
    Elf *mini_debug;          /* from .gnu_debugdata, or NULL */
    Elf *shared_debug;        /* what dwz moved out of `debug`, or NULL */
    char *image, *mini_image; /* the memory behind `code` and `mini_debug`, when they are not read from a file */
    VEC(struct segment { uint64_t offset, size, address; }) segments;
    struct Dwarf *dwarf, *shared_dwarf;
    bool has_tried_dwarf;
    struct unwind_rules *unwind_rules;
    struct inline_index *inline_index;
};

/* Converts an offset in a loaded binary's file to the address that its symbols use. Returns false if no segment holds
 * that offset. */
bool binary_address(const struct binary *binary, uint64_t offset, uint64_t *address);

/* Opens one of this binary's files in perf's build-id cache, such as `elf` or `kallsyms`. It tries the cache under
 * --symfs and then the user's own. Returns a descriptor for the caller to close, or -1. */
int binary_open_cached(const struct binary *binary, const char *file);

/* Returns the binary's DWARF, opening it on first use, or NULL if it has none that can be used. The caller must hold
 * the binary's lock. */
struct Dwarf *binary_dwarf(struct binary *binary);
