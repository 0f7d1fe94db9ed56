#include "collapse/symbols/kernel_symbols.h"

#include "collapse/io/lines.h"
#include "core/cursor.h"

#include <elf.h>

#define HIDDEN                                                                                                         \
    "hides its addresses from this user. Read the recording as root, or after `sysctl kernel.kptr_restrict=0`"
#define ANOTHER                                                                                                        \
    "that was recorded is not the one running now, so its names were not used. Bring its build-id cache along: `perf " \
    "archive`"
#define UNIDENTIFIED                                                                                                   \
    "has no build id in the recording, and nothing else shows that it is the one running now, so its names were not "  \
    "used. Record with `perf record --buildid-mmap`, or run `perf script` where the recording was made"

static struct build_id running_build_id(void)
{
    struct source *notes = file_as_text(file_open("/sys/kernel/notes"));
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

enum kinship { OTHER_KERNEL, SAME_KERNEL, UNPROVEN };

static enum kinship kinship_of(const struct binary *binary)
{
    if (binary->origin->is_live)
        return SAME_KERNEL;
    struct build_id running = running_build_id();
    if (binary->build_id.size && running.size)
        return build_ids_match(&binary->build_id, &running) ? SAME_KERNEL : OTHER_KERNEL;
    if (binary->origin->release.size && !origin_is_running_release(binary->origin))
        return OTHER_KERNEL;
    return UNPROVEN;
}

/* What a kallsyms file says about the two addresses that a recording gives for its kernel. */
struct landmarks {
    uint64_t anchor; /* where the anchor symbol is, or 0 */
    bool ends_alike; /* the kernel ends where the recorded one did */
};

static struct landmarks read_kallsyms(struct binary *binary, int fd)
{
    enum { LONGEST_FUNCTION = 1 << 20 };
    struct landmarks landmarks = {0};
    struct source *source = file_as_text(fd);
    if (!source)
        return landmarks;
    struct lines lines;
    lines_of_source(&lines, source);
    uint64_t address;
    for (struct slice line; lines_next(&lines, &line);) {
        if (!slice_hex_to_u64(slice_take_until(&line, ' '), &address) || !address)
            continue;
        struct slice name = slice_from(line, 2);
        if (!landmarks.anchor && slice_equal(name, binary->origin->kernel_anchor))
            landmarks.anchor = address;
        /* Which of these perf takes for the end depends on its version. */
        if (address == binary->origin->kernel_end && (slice_is(name, "_etext") || slice_is(name, "_edata")))
            landmarks.ends_alike = true;
        if (is_one_of(slice_at(line, 0), "tTwWdDbB") && slice_at(name, 0) != '$')
            symbol_table_add(&binary->symbols, address, 0, address + MIN(LONGEST_FUNCTION, ~address),
                             arena_copy(&binary->symbols.texts, name).data, 0);
    }
    source_free(source);
    return landmarks;
}

/* Shifts the symbols to where the kernel was during the recording, since it is loaded at a different address on each
 * boot. Modules move too, but each by its own distance, so their symbols are dropped. */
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
    struct landmarks landmarks = read_kallsyms(binary, kinship == OTHER_KERNEL ? -1 : file_open("/proc/kallsyms"));
    uint64_t recorded_anchor = binary->origin->kernel_anchor_address;
    const char *problem = kinship == OTHER_KERNEL ? ANOTHER : binary->symbols.symbols.count ? UNIDENTIFIED : HIDDEN;
    /* Without a build id, both the start and the end must match. The start alone proves nothing, because all kernels
     * without address randomisation start at the same address. */
    if (kinship == UNPROVEN && !(landmarks.anchor == recorded_anchor && landmarks.ends_alike))
        binary->symbols.symbols.count = 0;
    if (!binary->symbols.symbols.count && binary->build_id.size)
        landmarks = read_kallsyms(binary, binary_open_cached(binary, "kallsyms"));
    if (landmarks.anchor && recorded_anchor && landmarks.anchor != recorded_anchor)
        move_symbols(&binary->symbols, recorded_anchor - landmarks.anchor);
    symbol_table_finish(&binary->symbols, NULL);
    binary->problem = binary->symbols.symbols.count ? NULL : problem;
}
