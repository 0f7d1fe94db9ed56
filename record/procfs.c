#include "record/procfs.h"

#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

struct buffer procfs_read(const char *format, ...)
{
    enum { ROOM = 1024 };
    struct buffer path = {0}, text = {0};
    buffer_add_text(&path, "/proc/");
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&path, format, arguments);
    va_end(arguments);
    int fd = open(buffer_string(&path), O_RDONLY | O_CLOEXEC);
    if (fd >= 0) {
        ssize_t size = read(fd, buffer_room(&text, ROOM), ROOM);
        text.size = size > 0 ? (size_t)size : 0;
        close(fd);
    }
    buffer_free(&path);
    return text;
}

/* 0 if the process is gone. Its line reads `PID (NAME) STATE PARENT ...`, and the name may hold anything. */
static pid_t parent_of(pid_t pid)
{
    struct buffer line = procfs_read("%ld/stat", (long)pid);
    struct slice fields = SLICE("");
    uint64_t parent;
    slice_cut_last(buffer_slice(&line), ")", NULL, &fields);
    slice_take_word(&fields);
    bool is_known = slice_to_u64(slice_take_word(&fields), &parent);
    buffer_free(&line);
    return is_known ? (pid_t)parent : 0;
}

void procfs_signal_descendants(pid_t ancestor, int signal_number)
{
    DIR *folder = opendir("/proc");
    if (!folder)
        return;
    VEC(pid_t) descendants = {0};
    for (const struct dirent *entry; (entry = readdir(folder));) {
        uint64_t pid;
        if (!slice_to_u64(slice_of(entry->d_name), &pid))
            continue;
        pid_t above = parent_of((pid_t)pid);
        while (above && above != ancestor)
            above = parent_of(above);
        if (above)
            VEC_NEXT(descendants) = (pid_t)pid;
    }
    closedir(folder);
    VEC_EACH(pid, descendants)
        kill(*pid, signal_number);
    free(descendants.items);
}
