/* For LD_PRELOAD: cuts shrinking.folded short just as a program comes to read it in blocks. */
#define _GNU_SOURCE 1
#include <sys/syscall.h>
#include <unistd.h>

ssize_t pread64(int fd, void *buf, size_t nbytes, off64_t offset)
{
    return truncate("shrinking.folded", 1000) == 0 ? syscall(SYS_pread64, fd, buf, nbytes, offset) : -1;
}
