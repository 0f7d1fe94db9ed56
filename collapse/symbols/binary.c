#include "collapse/symbols/binary.h"

#include "collapse/symbols/elf_files.h"
#include "collapse/symbols/inlines.h"
#include "collapse/symbols/text_symbols.h"
#include "collapse/symbols/unwind.h"

#include <elfutils/libdw.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static void start_libelf(void)
{
    elf_version(EV_CURRENT);
}

struct binaries *binaries_new(const char *symfs)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_libelf);
    struct binaries *store = NEW(struct binaries);
    store->symfs = symfs ? symfs : "";
    store->keys = names_new();
    pthread_mutex_init(&store->lock, NULL);
    return store;
}

static void binary_free(struct binary *binary)
{
    unwind_rules_free(binary->unwind_rules);
    inline_index_free(binary->inline_index);
    dwarf_end(binary->dwarf);
    if (binary->debug != binary->code)
        elf_end(binary->debug);
    elf_end(binary->code);
    free(binary->image);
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

struct binary *binaries_get(struct binaries *store, enum binary_kind kind, struct slice path,
                            const struct build_id *build_id)
{
    struct buffer key = {0};
    buffer_add_byte(&key, (char)kind);
    buffer_add(&key, (struct slice){(const char *)build_id->bytes, sizeof build_id->bytes});
    buffer_add(&key, path);
    pthread_mutex_lock(&store->lock);
    name_id id = names_intern(store->keys, buffer_slice(&key));
    if (id > store->all.count) {
        struct binary *added = VEC_NEXT(store->all) = NEW(struct binary);
        *added = (struct binary){store, kind, slice_from(names_text(store->keys, id), key.size - path.size), *build_id};
        pthread_mutex_init(&added->lock, NULL);
    }
    struct binary *binary = store->all.items[id - 1];
    pthread_mutex_unlock(&store->lock);
    buffer_free(&key);
    return binary;
}

void binary_load_now(struct binary *binary)
{
    pthread_mutex_lock(&binary->lock);
    if (!binary->is_loaded) {
        if (binary->kind == BINARY_KERNEL)
            load_kernel_symbols(binary);
        else if (binary->kind == BINARY_JIT)
            load_jit_symbols(binary);
        else if (binary->kind != BINARY_NONE)
            load_elf_files(binary);
        binary->is_loaded = true;
    }
    pthread_mutex_unlock(&binary->lock);
}

bool binary_address(const struct binary *binary, uint64_t offset, uint64_t *address)
{
    VEC_EACH(segment, binary->segments) {
        if (offset - segment->offset < segment->size) {
            *address = offset - segment->offset + segment->address;
            return true;
        }
    }
    return false;
}

struct Dwarf *binary_dwarf(struct binary *binary)
{
    if (!binary->has_tried_dwarf && binary->debug)
        binary->dwarf = dwarf_begin_elf(binary->debug, DWARF_C_READ, NULL);
    binary->has_tried_dwarf = true;
    return binary->dwarf;
}

char *binary_cache_path(const struct binary *binary, const char *file, struct buffer *path)
{
    const char *folder = getenv("PERF_BUILDID_DIR"), *home = getenv("HOME");
    path->size = 0;
    if (folder && !*binary->store->symfs)
        buffer_add_text(path, folder);
    else
        buffer_printf(path, "%s/.debug", *binary->store->symfs || !home ? binary->store->symfs : home);
    build_id_add_path(path, &binary->build_id);
    buffer_printf(path, "/%s", file);
    return buffer_string(path);
}

int binary_open_regular(const char *path)
{
    struct stat file;
    return stat(path, &file) == 0 && S_ISREG(file.st_mode) ? open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;
}
