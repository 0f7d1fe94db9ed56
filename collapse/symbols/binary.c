#include "collapse/symbols/binary.h"

#include "collapse/symbols/elf_symbols.h"

#include <elfutils/libdw.h>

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

int binary_open_cached(const struct binary *binary, const char *file)
{
    const char *symfs = binary->origin->symfs, *folder = getenv("PERF_BUILDID_DIR"), *home = getenv("HOME");
    struct buffer id = {0};
    build_id_add_path(&id, &binary->build_id);
    int fd = *symfs ? file_open("%s/.debug%s/%s", symfs, buffer_string(&id), file) : -1;
    if (fd < 0 && (folder || home))
        fd = file_open("%s%s%s/%s", folder ? folder : home, folder ? "" : "/.debug", buffer_string(&id), file);
    buffer_free(&id);
    return fd;
}

/* libdw decompresses the sections that it can, and silently ignores the others. This detects the second case. */
static bool is_still_compressed(Elf *elf)
{
    GElf_Shdr header;
    return gelf_getshdr(elf_section_named(elf, ".debug_info"), &header) && header.sh_flags & SHF_COMPRESSED;
}

struct Dwarf *binary_dwarf(struct binary *binary)
{
    if (binary->has_tried_dwarf || !binary->debug)
        return binary->dwarf;
    binary->has_tried_dwarf = true;
    binary->dwarf = dwarf_begin_elf(binary->debug, DWARF_C_READ, NULL);
    if (is_still_compressed(binary->debug))
        binary->note = "has compressed debugging information that this system's elfutils cannot unpack, so inlined "
                       "functions and lines are missing. Link it with --compress-debug-sections=zlib, or run "
                       "`objcopy --decompress-debug-sections` on it";
    if (binary->dwarf && binary->shared_debug) {
        binary->shared_dwarf = dwarf_begin_elf(binary->shared_debug, DWARF_C_READ, NULL);
        dwarf_setalt(binary->dwarf, binary->shared_dwarf);
    }
    return binary->dwarf;
}
