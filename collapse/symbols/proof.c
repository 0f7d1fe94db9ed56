#include "collapse/symbols/proof.h"

#include <inttypes.h>
#include <unistd.h>

#define GONE "is gone, or cannot be read. Put a copy under --symfs, or read the recording as the user who made it"
#define REBUILT                                                                                                        \
    "was rebuilt or replaced since it ran, or ran in a container or on another machine, so the names of the file "     \
    "that is here were not used. Record again, or put the one that ran under --symfs"
#define CHANGED                                                                                                        \
    "was overwritten or changed since it ran, and the recording has no build id to check it by. Record again, with "   \
    "`perf record --buildid-mmap`, or put the one that ran under --symfs, at its full path"
#define UNIDENTIFIED                                                                                                   \
    "has neither a build id nor an inode in the recording, so no file can be shown to be the one that ran. Put that "  \
    "one under --symfs, at its full path"

static bool has_build_id(int fd, const struct build_id *wanted)
{
    Elf *elf = elf_if_built_as(elf_begin(fd, ELF_C_READ, NULL), wanted);
    bool matches = elf != NULL;
    elf_end(elf);
    return matches;
}

/* Returns when the file's contents last changed. A file that is overwritten keeps its inode, and `cp -p` sets its
 * modification time back, so the change time is the safer one to use.
 *
 * But the change time also moves when the file is deleted, or when perf makes a hard link to it in the build-id cache.
 * So if the mapped file does not have exactly one link, its modification time is used instead. */
static int64_t changed_at(int fd, const struct mapped_file *mapped)
{
    struct stat file;
    if (fstat(fd, &file) != 0)
        return INT64_MAX;
    bool is_another = mapped->identity.inode && !file_has_identity(fd, &mapped->identity);
    return nanoseconds_of(file.st_nlink == 1 || is_another ? file.st_ctim : file.st_mtim);
}

bool proof_holds(const struct origin *origin, const struct mapped_file *mapped, int fd, const char **problem)
{
    const char *cause = NULL;
    if (mapped->build_id.size)
        cause = has_build_id(fd, &mapped->build_id) ? NULL : REBUILT;
    else if (!mapped->identity.inode)
        cause = UNIDENTIFIED;
    else if (!file_has_identity(fd, &mapped->identity))
        cause = REBUILT;
    else if (changed_at(fd, mapped) > origin_when(origin, mapped->time).latest)
        cause = CHANGED;
    if (cause)
        *problem = cause;
    return !cause;
}

/* Where to look for a mapped file. The last two are links in /proc that reach it even if it was deleted. Only root may
 * follow those in map_files, but any user may follow `exe` of their own process. */
enum place { AT_PATH, IN_ITS_ROOT, IN_MAP_FILES, AS_ITS_PROGRAM, PLACE_COUNT };

static int open_at_place(const struct mapped_file *mapped, enum place place)
{
    int path_size = (int)mapped->path.size;
    if (place == AT_PATH)
        return file_open("%.*s", path_size, mapped->path.data);
    if (place == IN_ITS_ROOT)
        return file_open("/proc/%" PRIu32 "/root%.*s", mapped->pid, path_size, mapped->path.data);
    if (place == IN_MAP_FILES)
        return file_open("/proc/%" PRIu32 "/map_files/%" PRIx64 "-%" PRIx64, mapped->pid, mapped->start, mapped->end);
    return file_open("/proc/%" PRIu32 "/exe", mapped->pid);
}

int proof_open(const struct origin *origin, const struct mapped_file *mapped, const char **problem)
{
    const char *cause = GONE, *ignored;
    for (enum place place = AT_PATH; place < PLACE_COUNT; place++) {
        int fd = open_at_place(mapped, place);
        if (fd >= 0 && proof_holds(origin, mapped, fd, place == AT_PATH ? &cause : &ignored))
            return fd;
        file_close(&fd);
    }
    *problem = cause;
    return -1;
}

bool proof_was_replaced_while_recording(const struct origin *origin, const struct mapped_file *mapped)
{
    int fd = origin->created_at ? open_at_place(mapped, AT_PATH) : -1;
    if (fd < 0)
        return false;
    int64_t changed = changed_at(fd, mapped);
    bool was_replaced = changed > origin->created_at && changed <= origin->written_at &&
                        changed > origin_when(origin, mapped->time).latest && has_build_id(fd, &mapped->build_id);
    close(fd);
    return was_replaced;
}
