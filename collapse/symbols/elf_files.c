#include "collapse/symbols/elf_files.h"

#include "collapse/symbols/elf_symbols.h"
#include "collapse/symbols/text_symbols.h"

#include <elfutils/libdwelf.h>
#include <link.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#define REBUILT                                                                                                        \
    "was rebuilt or replaced after the recording, so its names were not used. Record again, or put the old one under " \
    "--symfs"

static struct build_id build_id_in(Elf *elf)
{
    const void *bytes = NULL;
    ssize_t size = dwelf_elf_gnu_build_id(elf, &bytes);
    return build_id_of((struct slice){bytes, size > 0 ? (size_t)size : 0});
}

static Elf *open_elf(const char *path)
{
    int fd = binary_open_regular(path);
    if (fd < 0)
        return NULL;
    Elf *elf = elf_begin(fd, ELF_C_READ_MMAP, NULL);
    if (elf && (elf_kind(elf) != ELF_K_ELF || elf_cntl(elf, ELF_C_FDREAD) != 0)) {
        elf_end(elf);
        elf = NULL;
    }
    close(fd);
    return elf;
}

/* Gives the file back, or closes it. */
static Elf *if_matching(Elf *elf, const struct build_id *wanted)
{
    struct build_id found = elf ? build_id_in(elf) : (struct build_id){0};
    if (found.size && build_ids_match(&found, wanted))
        return elf;
    elf_end(elf);
    return NULL;
}

static Elf *open_own_vdso(struct binary *binary)
{
    const ElfW(Ehdr) *image = (const void *)getauxval(AT_SYSINFO_EHDR); // NOLINT(performance-no-int-to-ptr)
    if (!image || (!binary->build_id.size && !is_running_release(binary->store)))
        return NULL;
    size_t size = image->e_shoff + (size_t)image->e_shnum * image->e_shentsize;
    binary->image = memcpy(alloc_resize(NULL, size, 1), image, size);
    Elf *elf = elf_memory(binary->image, size);
    return binary->build_id.size ? if_matching(elf, &binary->build_id) : elf;
}

static Elf *open_in_place(struct binary *binary, struct buffer *path)
{
    const struct binaries *store = binary->store;
    path->size = 0;
    buffer_printf(path, "%s%s", store->symfs, binary->path.data);
    Elf *elf = open_elf(buffer_string(path));
    struct stat file;
    if (!elf) {
        binary->problem =
            "is gone, or cannot be read. Put it under --symfs, or read the recording as the user who made it";
    } else if (binary->build_id.size) {
        elf = if_matching(elf, &binary->build_id);
    } else if (store->recorded_at && !*store->symfs && stat(path->data, &file) == 0 &&
               file.st_mtime > store->recorded_at) {
        elf_end(elf);
        elf = NULL;
    }
    if (!elf && !binary->problem)
        binary->problem = REBUILT;
    return elf;
}

static Elf *if_checksum_matches(Elf *elf, GElf_Word checksum)
{
    size_t size = 0;
    const char *bytes = elf ? elf_rawfile(elf, &size) : NULL;
    if (bytes && crc32_z(0, (const Bytef *)bytes, size) == checksum)
        return elf;
    elf_end(elf);
    return NULL;
}

static Elf *follow_debug_link(const struct binary *binary, struct buffer *path)
{
    static const char *const places[][2] = {{"", ""}, {"", ".debug/"}, {"/usr/lib/debug", ""}};
    GElf_Word checksum;
    const char *name = dwelf_elf_gnu_debuglink(binary->code, &checksum);
    int folder_size = (int)(binary->path.size - slice_basename(binary->path).size);
    for (size_t i = 0; name && i < COUNT_OF(places); i++) {
        if (!i && slice_is(slice_basename(binary->path), name))
            continue;
        path->size = 0;
        buffer_printf(path, "%s%s%.*s%s%s", binary->store->symfs, places[i][0], folder_size, binary->path.data,
                      places[i][1], name);
        Elf *elf = open_elf(buffer_string(path));
        if ((elf = binary->build_id.size ? if_matching(elf, &binary->build_id) : if_checksum_matches(elf, checksum)))
            return elf;
    }
    return NULL;
}

static Elf *open_debug_file(const struct binary *binary, struct buffer *path)
{
    Elf *elf = NULL;
    if (binary->build_id.size) {
        path->size = 0;
        buffer_printf(path, "%s/usr/lib/debug", binary->store->symfs);
        build_id_add_path(path, &binary->build_id);
        buffer_add_text(path, ".debug");
        elf = if_matching(open_elf(buffer_string(path)), &binary->build_id);
        if (!elf)
            elf = if_matching(open_elf(binary_cache_path(binary, "debug", path)), &binary->build_id);
    }
    return elf ? elf : follow_debug_link(binary, path);
}

static void read_segments(struct binary *binary)
{
    size_t count = 0;
    elf_getphdrnum(binary->code, &count);
    GElf_Phdr header;
    for (size_t i = 0; i < count && gelf_getphdr(binary->code, (int)i, &header); i++)
        if (header.p_type == PT_LOAD)
            VEC_NEXT(binary->segments) = (struct segment){header.p_offset, header.p_filesz, header.p_vaddr};
}

void load_elf_files(struct binary *binary)
{
    struct buffer path = {0};
    bool is_vdso = binary->kind == BINARY_VDSO;
    binary->code = is_vdso ? open_own_vdso(binary) : open_in_place(binary, &path);
    /* A file can be stripped after the recording, and keep its build id. */
    if (binary->build_id.size && (!binary->code || !elf_has_symtab(binary->code))) {
        Elf *cached =
            if_matching(open_elf(binary_cache_path(binary, is_vdso ? "vdso" : "elf", &path)), &binary->build_id);
        if (cached) {
            elf_end(binary->code);
            binary->code = cached;
        }
    }
    if (binary->code) {
        binary->build_id = build_id_in(binary->code);
        Elf *separate = open_debug_file(binary, &path);
        binary->debug = separate ? separate : binary->code;
        read_segments(binary);
        bool is_stripped = !elf_read_symbols(binary->code, binary->debug, &binary->symbols);
        binary->problem = is_stripped ? "is stripped. Build it with -g and do not strip it (Rust: `debug = true` in "
                                        "[profile.release]), or install its debug symbols"
                                      : NULL;
    }
    buffer_free(&path);
}
