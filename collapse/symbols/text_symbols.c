#include "collapse/symbols/text_symbols.h"

#include "collapse/lines.h"
#include "core/cursor.h"

#include <elf.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

static struct source *open_text(const char *path)
{
    int fd = binary_open_regular(path);
    return fd < 0 ? NULL : source_of_fd(fd, "", NULL);
}

bool is_running_release(const struct binaries *store)
{
    struct utsname system;
    return uname(&system) == 0 && slice_is(store->release, system.release);
}

static struct build_id running_build_id(void)
{
    struct source *notes = open_text("/sys/kernel/notes");
    struct cursor cursor = {notes ? source_peek(notes, 64 << 10) : SLICE("")};
    struct build_id id = {0};
    while (cursor.rest.size && !id.size) {
        uint64_t name_size = cursor_u32(&cursor), size = cursor_u32(&cursor), type = cursor_u32(&cursor);
        struct slice name = cursor_bytes(&cursor, (name_size + 3) & ~3ULL),
                     value = cursor_bytes(&cursor, (size + 3) & ~3ULL);
        if (type == NT_GNU_BUILD_ID && slice_starts(name, "GNU"))
            id = build_id_of(slice_first(value, size));
    }
    source_free(notes);
    return id;
}

/* A recording cut short has neither a build id nor a release, but then only the same boot has the same addresses. */
enum kinship { OTHER_KERNEL, SAME_KERNEL, UNPROVEN };

static enum kinship kinship_of(const struct binary *binary)
{
    struct build_id running = running_build_id();
    if (binary->build_id.size && running.size)
        return build_ids_match(&binary->build_id, &running) ? SAME_KERNEL : OTHER_KERNEL;
    if (binary->store->release.size && !is_running_release(binary->store))
        return OTHER_KERNEL;
    return UNPROVEN;
}

/* Gives where the anchor symbol is, or 0. */
static uint64_t read_kallsyms(struct binary *binary, const char *path)
{
    enum { LONGEST_FUNCTION = 1 << 20 };
    struct source *source = open_text(path);
    if (!source)
        return 0;
    struct lines lines;
    lines_of_source(&lines, source);
    uint64_t anchor = 0, address;
    for (struct slice line; lines_next(&lines, &line);) {
        if (!slice_hex_to_u64(slice_take_until(&line, ' '), &address) || !address)
            continue;
        struct slice name = slice_from(line, 2);
        if (!anchor && slice_equal(name, binary->store->kernel_anchor))
            anchor = address;
        if (is_one_of(slice_at(line, 0), "tTwWdDbB") && slice_at(name, 0) != '$')
            symbol_table_add(&binary->symbols, address, 0, address + MIN(LONGEST_FUNCTION, ~address),
                             arena_copy(&binary->symbols.texts, name).data, 0);
    }
    source_free(source);
    return anchor;
}

/* The kernel is put at another address on each boot. Its modules are too, but not all by the same distance. */
static void move_symbols(struct symbol_table *table, uint64_t distance)
{
    size_t kept = 0;
    VEC_EACH(symbol, table->symbols) {
        if (strchr(symbol->name, '\t'))
            continue;
        symbol->start += distance;
        symbol->end += distance;
        table->symbols.items[kept++] = *symbol;
    }
    table->symbols.count = kept;
}

void load_kernel_symbols(struct binary *binary)
{
    enum kinship kinship = kinship_of(binary);
    uint64_t anchor = kinship == OTHER_KERNEL ? 0 : read_kallsyms(binary, "/proc/kallsyms");
    uint64_t recorded_anchor = binary->store->kernel_anchor_address;
    bool is_hidden = kinship != OTHER_KERNEL && !binary->symbols.symbols.count;
    if (kinship == UNPROVEN && anchor != recorded_anchor)
        binary->symbols.symbols.count = 0;
    struct buffer path = {0};
    if (!binary->symbols.symbols.count && binary->build_id.size)
        anchor = read_kallsyms(binary, binary_cache_path(binary, "kallsyms", &path));
    buffer_free(&path);
    if (anchor && recorded_anchor && anchor != recorded_anchor)
        move_symbols(&binary->symbols, recorded_anchor - anchor);
    symbol_table_finish(&binary->symbols, NULL);
    if (!binary->symbols.symbols.count)
        binary->problem = is_hidden ? "hides its addresses from this user. Read the recording as root, or after "
                                      "`sysctl kernel.kptr_restrict=0`"
                                    : "that was recorded is not the one running now, so its names were not used. Bring "
                                      "its build-id cache along: `perf archive`";
}

static bool take_hex(struct slice *line, uint64_t *value)
{
    struct slice word = slice_take_word(line);
    slice_take(&word, "0x");
    return slice_hex_to_u64(word, value);
}

void load_jit_symbols(struct binary *binary)
{
    struct buffer path = {0};
    struct stat file;
    buffer_printf(&path, "%s%s", binary->store->symfs, binary->path.data);
    if (stat(buffer_string(&path), &file) != 0)
        buffer_set(&path, binary->path);
    /* Anyone can put a file in /tmp. */
    bool is_foreign = stat(buffer_string(&path), &file) == 0 && file.st_uid && geteuid() && file.st_uid != geteuid();
    struct source *source = is_foreign ? NULL : open_text(path.data);
    buffer_free(&path);
    if (!source)
        return;
    struct lines lines;
    lines_of_source(&lines, source);
    uint64_t start, size;
    for (struct slice line; lines_next(&lines, &line);)
        if (take_hex(&line, &start) && take_hex(&line, &size) && size)
            symbol_table_add(&binary->symbols, start, size, 0,
                             arena_copy(&binary->symbols.texts, slice_trim_left(line)).data, 0);
    symbol_table_finish(&binary->symbols, NULL);
    source_free(source);
}
