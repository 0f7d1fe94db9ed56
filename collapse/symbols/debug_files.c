#include "collapse/symbols/debug_files.h"

#include "collapse/symbols/elf_symbols.h"

#include <elfutils/libdwelf.h>
#include <inttypes.h>
#include <lzma.h>
#include <stdio.h>

/* A search for one file. Every candidate is checked, so it does no harm to look in many places. */
struct search {
    const struct binary *binary;
    struct build_id build_id;
    GElf_Word checksum; /* used if there is no build id */
    Elf *found;
    struct buffer path; /* of what was found */
};

PRINTF_LIKE(2) static void try_path(struct search *search, const char *format, ...)
{
    if (search->found)
        return;
    va_list arguments;
    va_start(arguments, format);
    search->path.size = 0;
    buffer_vprintf(&search->path, format, arguments);
    va_end(arguments);
    Elf *elf = file_as_elf(file_open("%s", buffer_string(&search->path)), false);
    elf = search->build_id.size ? elf_if_built_as(elf, &search->build_id) : elf_if_checksum_is(elf, search->checksum);
    /* A candidate could be the stripped binary itself, which has the same build id and may have the same name. So it
     * must also hold symbols or DWARF. */
    if (elf && (elf_has_symtab(elf) || elf_section_named(elf, ".debug_info") || elf_section_named(elf, ".debug_str")))
        search->found = elf;
    else
        elf_end(elf);
}

/* Searches under --symfs, under / and under the process's own root. In each it looks by build id, and then for `name`,
 * the file that a debug link names, unless that is NULL. A relative name starts from the folder that holds `beside`. */
static void search_roots(struct search *search, const char *name, struct slice beside)
{
    const char *symfs = search->binary->origin->symfs;
    char process_root[32];
    snprintf(process_root, sizeof process_root, "/proc/%" PRIu32 "/root", search->binary->mapped.pid);
    const char *const roots[] = {symfs, "", process_root};
    int folder_size = name && *name != '/' ? (int)(beside.size - slice_basename(beside).size) : 0;
    struct buffer id = {0};
    build_id_add_path(&id, &search->build_id);
    for (size_t i = *symfs ? 0 : 1; i < COUNT_OF(roots); i++) {
        if (search->build_id.size)
            try_path(search, "%s/usr/lib/debug%s.debug", roots[i], buffer_string(&id));
        if (!name)
            continue;
        try_path(search, "%s%.*s%s", roots[i], folder_size, beside.data, name);
        try_path(search, "%s%.*s.debug/%s", roots[i], folder_size, beside.data, name);
        try_path(search, "%s/usr/lib/debug%.*s%s", roots[i], folder_size, beside.data, name);
    }
    if (*symfs && name)
        try_path(search, "%s/%s", symfs, slice_basename(slice_of(name)).data);
    buffer_free(&id);
}

static struct slice section_bytes(Elf *elf, const char *name)
{
    Elf_Data *data = elf_getdata(elf_section_named(elf, name), NULL);
    return data && data->d_buf ? (struct slice){data->d_buf, data->d_size} : SLICE("");
}

/* `dwz -m` moves what several binaries have in common to one file. The link to it is a path and a build id. */
static void load_shared_debug(struct binary *binary, const char *debug_path)
{
    struct slice link = section_bytes(binary->debug, ".gnu_debugaltlink"), name = slice_take_until(&link, '\0');
    if (!link.size)
        return;
    struct search search = {binary, build_id_of(link)};
    /* The link's path is relative to the debug file's real location, and debug files are usually reached by symbolic
     * links. */
    char *real_path = realpath(debug_path, NULL);
    search_roots(&search, name.data, slice_of(real_path ? real_path : debug_path));
    search_roots(&search, name.data, binary->path);
    binary->shared_debug = search.found;
    if (!search.found) {
        /* Do not open the DWARF at all, because libdw would then use any file at that path, whatever its build id. */
        binary->has_tried_dwarf = true;
        binary->note = "keeps part of its debugging information in a dwz file that is missing or of another build, so "
                       "inlined functions and lines are missing. Install the file that its .gnu_debugaltlink names, or "
                       "put that under --symfs";
    }
    free(real_path);
    buffer_free(&search.path);
}

/* Fedora and RHEL keep the symbols that stripping removes in a section: an ELF file, compressed with xz. */
static void load_mini_debug(struct binary *binary)
{
    enum { STEP = 1 << 20, MOST_BYTES = 256 << 20 };
    struct slice packed = section_bytes(binary->code, ".gnu_debugdata");
    if (!packed.size)
        return;
    struct buffer image = {0};
    lzma_stream stream = LZMA_STREAM_INIT;
    lzma_ret result = lzma_stream_decoder(&stream, MOST_BYTES, 0);
    stream.next_in = (const uint8_t *)packed.data;
    stream.avail_in = packed.size;
    while (result == LZMA_OK && image.size < MOST_BYTES) {
        stream.next_out = (uint8_t *)buffer_room(&image, STEP);
        stream.avail_out = STEP;
        result = lzma_code(&stream, LZMA_FINISH);
        image.size += STEP - stream.avail_out;
    }
    lzma_end(&stream);
    if (result == LZMA_STREAM_END) {
        binary->mini_image = image.data;
        binary->mini_debug = elf_memory(image.data, image.size);
    } else {
        binary->note = "has symbols in .gnu_debugdata that cannot be unpacked: the section is damaged, or holds more "
                       "than 256 MiB. Install its debug symbols";
        buffer_free(&image);
    }
}

void load_debug_files(struct binary *binary)
{
    struct search search = {binary, binary->build_id};
    const char *name = dwelf_elf_gnu_debuglink(binary->code, &search.checksum);
    search_roots(&search, name, binary->path);
    const char *debug_path = search.found ? buffer_string(&search.path) : binary->path.data;
    if (!search.found && binary->build_id.size)
        search.found = elf_if_built_as(file_as_elf(binary_open_cached(binary, "debug"), false), &binary->build_id);
    binary->debug = search.found ? search.found : binary->code;
    if (!elf_has_symtab(binary->debug) && !elf_has_symtab(binary->code))
        load_mini_debug(binary);
    load_shared_debug(binary, debug_path);
    buffer_free(&search.path);
}
