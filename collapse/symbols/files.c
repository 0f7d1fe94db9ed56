#include "collapse/symbols/files.h"

#include "collapse/io/lines.h"
#include "collapse/io/open.h"

#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <linux/fs.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/sysmacros.h>
#include <unistd.h>
#include <zlib.h>

int64_t nanoseconds_now(clockid_t clock)
{
    struct timespec now = {0};
    clock_gettime(clock, &now);
    return nanoseconds_of(now);
}

int file_open_regular(int folder, const char *path)
{
    struct stat file;
    bool is_regular = fstatat(folder, path, &file, 0) == 0 && S_ISREG(file.st_mode);
    return is_regular ? openat(folder, path, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;
}

int file_open(const char *format, ...)
{
    struct buffer path = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&path, format, arguments);
    va_end(arguments);
    int fd = file_open_regular(AT_FDCWD, buffer_string(&path));
    buffer_free(&path);
    return fd;
}

struct source *file_as_text(int fd)
{
    return fd < 0 ? NULL : source_of_fd(fd, "", NULL);
}

Elf *file_as_elf(int fd, bool copies)
{
    if (fd < 0)
        return NULL;
    Elf *elf = elf_begin(fd, copies ? ELF_C_READ : ELF_C_READ_MMAP, NULL);
    if (elf && (elf_kind(elf) != ELF_K_ELF || elf_cntl(elf, ELF_C_FDREAD) != 0)) {
        elf_end(elf);
        elf = NULL;
    }
    close(fd);
    return elf;
}

void file_close(int *fd)
{
    if (*fd >= 0)
        close(*fd);
    *fd = -1;
}

struct build_id elf_build_id(Elf *elf)
{
    const void *bytes = NULL;
    ssize_t size = elf ? dwelf_elf_gnu_build_id(elf, &bytes) : 0;
    return build_id_of((struct slice){bytes, size > 0 ? (size_t)size : 0});
}

Elf *elf_if_built_as(Elf *elf, const struct build_id *wanted)
{
    struct build_id found = elf_build_id(elf);
    if (found.size && build_ids_match(&found, wanted))
        return elf;
    elf_end(elf);
    return NULL;
}

Elf *elf_if_checksum_is(Elf *elf, uint32_t checksum)
{
    size_t size = 0;
    const char *bytes = elf ? elf_rawfile(elf, &size) : NULL;
    if (bytes && crc32_z(0, (const Bytef *)bytes, size) == checksum)
        return elf;
    elf_end(elf);
    return NULL;
}

/* On btrfs and overlayfs, stat reports a different device from the one in perf's record of a mapping. So we map the
 * file ourselves and read its device from /proc/self/maps, which agrees with perf. A line there looks like
 * `7f3a1000-7f3a2000 r--p 00000000 00:2b 4711 /usr/bin/true`. */
static struct file_identity identity_when_mapped(int fd)
{
    struct file_identity identity = {0};
    void *page = mmap(NULL, 1, PROT_READ, MAP_PRIVATE, fd, 0);
    if (page == MAP_FAILED)
        return identity;
    struct source *maps = file_as_text(file_open("/proc/self/maps"));
    for (struct slice text = maps ? source_peek(maps, 16 << 20) : SLICE(""); text.size && !identity.inode;) {
        struct slice line = slice_take_line(&text);
        uint64_t start, major, minor;
        if (!slice_hex_to_u64(slice_take_until(&line, '-'), &start) || start != (uintptr_t)page)
            continue;
        for (int skipped = 0; skipped < 3; skipped++)
            slice_take_word(&line);
        struct slice device = slice_take_word(&line);
        if (slice_hex_to_u64(slice_take_until(&device, ':'), &major) && slice_hex_to_u64(device, &minor)) {
            identity = (struct file_identity){(uint32_t)major, (uint32_t)minor};
            slice_to_u64(slice_take_word(&line), &identity.inode);
        }
    }
    source_free(maps);
    munmap(page, 1);
    return identity;
}

bool file_has_identity(int fd, const struct file_identity *identity)
{
    struct stat file;
    if (!identity->inode || fstat(fd, &file) != 0 || file.st_ino != identity->inode)
        return false;
    if (file.st_dev != makedev(identity->major, identity->minor)) {
        struct file_identity mapped = identity_when_mapped(fd);
        if (mapped.major != identity->major || mapped.minor != identity->minor || mapped.inode != identity->inode)
            return false;
    }
    /* FS_IOC_GETVERSION is declared to write a long, but file systems write an int, so there is room for either. Some
     * file systems do not support it, and then the inode has to be enough. */
    uint32_t generation[2] = {0};
    return !identity->generation || ioctl(fd, FS_IOC_GETVERSION, generation) != 0 ||
           generation[0] == identity->generation;
}
