#include "collapse/symbols/elf_files.h"

#include "collapse/symbols/debug_files.h"
#include "collapse/symbols/elf_symbols.h"

#include <dirent.h>
#include <fcntl.h>
#include <link.h>
#include <sys/auxv.h>

static Elf *open_own_vdso(struct binary *binary)
{
    const ElfW(Ehdr) *image = (const void *)getauxval(AT_SYSINFO_EHDR); // NOLINT(performance-no-int-to-ptr)
    binary->problem =
        "is part of a kernel that is not the one running now. Bring the build-id cache along: `perf archive`";
    if (!image || (!binary->build_id.size && !origin_is_running_release(binary->origin)))
        return NULL;
    size_t size = image->e_shoff + (size_t)image->e_shnum * image->e_shentsize;
    binary->image = memcpy(alloc_resize(NULL, size, 1), image, size);
    Elf *elf = elf_memory(binary->image, size);
    return binary->build_id.size ? elf_if_built_as(elf, &binary->build_id) : elf;
}

/* Whether to read a file into memory instead of mapping it. While a recording runs, the user may overwrite the file,
 * which would change or remove the pages that we had mapped. Files under /usr are safe, because package managers
 * replace them instead of writing into them. */
static bool is_worth_copying(const struct binary *binary, int fd)
{
    enum { MOST_COPIED = 256 << 20 };
    struct stat file;
    return binary->origin->is_live && !slice_starts(binary->path, "/usr/") && fstat(fd, &file) == 0 &&
           file.st_size <= MOST_COPIED;
}

static Elf *open_original(struct binary *binary)
{
    int fd = -1;
    /* The text of `perf script` gives no proof of which file ran, so its reader checks each symbol instead. */
    bool is_from_text = !binary->mapped.pid && !binary->mapped.end;
    if (is_from_text) {
        fd = *binary->origin->symfs ? file_open("%s%s", binary->origin->symfs, binary->path.data) : -1;
        return file_as_elf(fd >= 0 ? fd : file_open("%s", binary->path.data), false);
    }
    if (binary->held >= 0 && proof_holds(binary->origin, &binary->mapped, binary->held, &binary->problem))
        fd = fcntl(binary->held, F_DUPFD_CLOEXEC, 0);
    else
        fd = proof_open(binary->origin, &binary->mapped, &binary->problem);
    if (fd >= 0)
        binary->problem = "is no ELF file that can be read";
    return file_as_elf(fd, is_worth_copying(binary, fd));
}

static bool lacks_symbols(const struct binary *binary)
{
    return !binary->code || !elf_has_symtab(binary->code);
}

/* Tells a real binary from its separate debug file, which has the same build id. The debug file is of no use as `code`,
 * since its segments do not give the offsets of the code. */
static bool has_code(Elf *elf)
{
    GElf_Shdr header;
    return !gelf_getshdr(elf_section_named(elf, ".text"), &header) || header.sh_type != SHT_NOBITS;
}

/* Makes the file the binary's `code` if it has the right build id, and either there is no `code` yet or this file has
 * the symbols that `code` lacks. Closes `fd`. */
static void consider_copy(struct binary *binary, int fd)
{
    Elf *copy = elf_if_built_as(file_as_elf(fd, false), &binary->build_id);
    if (copy && lacks_symbols(binary) && has_code(copy) && (!binary->code || elf_has_symtab(copy))) {
        elf_end(binary->code);
        binary->code = copy;
    } else {
        elf_end(copy);
    }
}

static void look_for_copies(struct binary *binary)
{
    const char *symfs = binary->origin->symfs;
    if (*symfs)
        consider_copy(binary, file_open("%s%s", symfs, binary->path.data));
    if (lacks_symbols(binary))
        consider_copy(binary, binary_open_cached(binary, binary->kind == BINARY_VDSO ? "vdso" : "elf"));
    DIR *folder = *symfs && lacks_symbols(binary) ? opendir(symfs) : NULL;
    if (!folder)
        return;
    for (const struct dirent *entry; lacks_symbols(binary) && (entry = readdir(folder));)
        consider_copy(binary, file_open_regular(dirfd(folder), entry->d_name));
    closedir(folder);
}

/* Opens the copy at the binary's full path under --symfs. Without a build id it cannot be checked, so we take the
 * user's word for it, unless it is the same file that open_original() has just refused. */
static Elf *open_on_trust(struct binary *binary)
{
    int fd = file_open("%s%s", binary->origin->symfs, binary->path.data);
    struct stat copy, refused;
    if (fd >= 0 && fstat(fd, &copy) == 0 && stat(binary->path.data, &refused) == 0 && copy.st_dev == refused.st_dev &&
        copy.st_ino == refused.st_ino)
        file_close(&fd);
    return file_as_elf(fd, false);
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
    binary->code = binary->kind == BINARY_VDSO ? open_own_vdso(binary) : open_original(binary);
    if (!binary->code && !binary->build_id.size && *binary->origin->symfs)
        binary->code = open_on_trust(binary);
    if (binary->code)
        binary->build_id = elf_build_id(binary->code);
    /* A file can be stripped, before or after the recording, and keep its build id. */
    if (binary->build_id.size && lacks_symbols(binary))
        look_for_copies(binary);
    if (!binary->code)
        return;
    load_debug_files(binary);
    read_segments(binary);
    bool is_stripped = !elf_read_symbols(binary->code, binary->debug, binary->mini_debug, &binary->symbols);
    binary->problem = is_stripped ? "is stripped. Build it with -g and do not strip it (Rust: `debug = true` in "
                                    "[profile.release]), or install its debug symbols"
                                  : NULL;
}
