#include "collapse/symbols/store.h"

#include "collapse/symbols/elf_files.h"
#include "collapse/symbols/inlines.h"
#include "collapse/symbols/jit_symbols.h"
#include "collapse/symbols/kernel_symbols.h"
#include "collapse/symbols/unwind_rules.h"

#include <elfutils/libdw.h>

static void start_libelf(void)
{
    elf_version(EV_CURRENT);
}

struct binaries *binaries_new(const char *symfs)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_libelf);
    struct binaries *store = NEW(struct binaries);
    store->origin.symfs = symfs ? symfs : "";
    store->keys = names_new();
    pthread_mutex_init(&store->lock, NULL);
    return store;
}

static void close_held_files(struct binary *binary)
{
    file_close(&binary->held);
    file_close(&binary->jit.tmp_folder);
}

static void binary_free(struct binary *binary)
{
    close_held_files(binary);
    unwind_rules_free(binary->unwind_rules);
    inline_index_free(binary->inline_index);
    dwarf_end(binary->dwarf);
    dwarf_end(binary->shared_dwarf);
    if (binary->debug != binary->code)
        elf_end(binary->debug);
    elf_end(binary->code);
    elf_end(binary->mini_debug);
    elf_end(binary->shared_debug);
    free(binary->image);
    free(binary->mini_image);
    symbol_table_free(&binary->symbols);
    free(binary->segments.items);
    pthread_mutex_destroy(&binary->lock);
    free(binary);
}

void binaries_free(struct binaries *store)
{
    if (!store)
        return;
    VEC_EACH(binary, store->all)
        binary_free(*binary);
    free(store->all.items);
    names_free(store->keys);
    pthread_mutex_destroy(&store->lock);
    free(store);
}

/* `version` separates binaries that look the same in the recording: it is a file's modification time, or a JIT's start
 * time. */
static struct binary *find_or_add(struct binaries *store, enum binary_kind kind, const struct mapped_file *mapped,
                                  uint64_t version)
{
    struct buffer key = {0};
    buffer_add_byte(&key, (char)kind);
    buffer_add(&key, (struct slice){(const char *)&version, sizeof version});
    if (mapped->build_id.size)
        buffer_add(&key, (struct slice){(const char *)mapped->build_id.bytes, sizeof mapped->build_id.bytes});
    else if (kind == BINARY_FILE)
        buffer_add(&key, (struct slice){(const char *)&mapped->identity, sizeof mapped->identity});
    buffer_add(&key, mapped->path);
    pthread_mutex_lock(&store->lock);
    name_id id = names_intern(store->keys, buffer_slice(&key));
    if (id > store->all.count) {
        struct binary *added = VEC_NEXT(store->all) = NEW(struct binary);
        struct slice path = slice_from(names_text(store->keys, id), key.size - mapped->path.size);
        *added = (struct binary){&store->origin,       kind,      id - 1, path, mapped->build_id, *mapped,
                                 .jit.tmp_folder = -1, .held = -1};
        added->mapped.path = path;
        pthread_mutex_init(&added->lock, NULL);
    }
    struct binary *binary = store->all.items[id - 1];
    pthread_mutex_unlock(&store->lock);
    buffer_free(&key);
    return binary;
}

struct binary *binaries_get(struct binaries *store, enum binary_kind kind, struct slice path,
                            const struct build_id *build_id)
{
    return find_or_add(store, kind, &(struct mapped_file){path, *build_id}, 0);
}

static void take_slot(struct binary **slot, struct binary *binary)
{
    if (*slot && *slot != binary) {
        pthread_mutex_lock(&(*slot)->lock);
        close_held_files(*slot);
        pthread_mutex_unlock(&(*slot)->lock);
    }
    *slot = binary;
}

struct binary *binaries_get_file(struct binaries *store, const struct mapped_file *mapped)
{
    const char *problem;
    int fd = -1;
    /* A file that is overwritten keeps its inode, so without a build id, each mapping is checked separately. Every
     * version of the file that passes the check becomes a separate binary. */
    struct stat file = {0};
    if (!mapped->build_id.size && (fd = proof_open(&store->origin, mapped, &problem)) >= 0)
        fstat(fd, &file);
    struct binary *binary = find_or_add(store, BINARY_FILE, mapped, (uint64_t)nanoseconds_of(file.st_mtim));
    pthread_mutex_lock(&binary->lock);
    bool wants_file = store->origin.is_live && !binary->is_loaded && binary->held < 0;
    if (wants_file) {
        binary->held = mapped->build_id.size ? proof_open(&store->origin, mapped, &problem) : fd;
        wants_file = binary->held >= 0;
    } else {
        file_close(&fd);
    }
    pthread_mutex_unlock(&binary->lock);
    if (wants_file)
        take_slot(&store->held_files[store->held_file_count++ % MOST_HELD_FILES], binary);
    return binary;
}

struct binary *binaries_get_jit(struct binaries *store, const struct mapped_file *mapped, uint64_t started)
{
    struct binary *binary = find_or_add(store, BINARY_JIT, mapped, started);
    if (!binary->jit.inner_pid) {
        take_slot(&store->held_jits[store->held_jit_count++ % MOST_HELD_JITS], binary);
        jit_find_process(binary, started);
        if (store->origin.is_live)
            jit_hold_map(binary);
    }
    return binary;
}

void binaries_hold_jit_maps(struct binaries *store)
{
    for (size_t i = 0; store->origin.is_live && i < MIN(store->held_jit_count, MOST_HELD_JITS); i++)
        jit_hold_map(store->held_jits[i]);
}

void binary_load_now(struct binary *binary)
{
    pthread_mutex_lock(&binary->lock);
    if (!binary->is_loaded && !binary_is_named_late(binary)) {
        if (binary->kind == BINARY_KERNEL)
            load_kernel_symbols(binary);
        else if (binary->kind == BINARY_JIT)
            load_jit_symbols(binary);
        else if (binary->kind == BINARY_FILE || binary->kind == BINARY_VDSO)
            load_elf_files(binary);
        close_held_files(binary);
    }
    binary->is_loaded = true;
    pthread_mutex_unlock(&binary->lock);
}

void binaries_load_late(struct binaries *store)
{
    VEC_EACH(binary, store->all)
        if (binary_is_named_late(*binary) && (*binary)->is_loaded)
            load_jit_symbols(*binary);
}
