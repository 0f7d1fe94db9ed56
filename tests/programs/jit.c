/* Runs a loop in anonymous memory, as a JIT does. Usage: jit MILLISECONDS early|late|never
 * With `early`, it writes a perf map at the start and deletes it at the end. With `late`, it writes one at the end. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#ifdef __aarch64__
static const unsigned code[] = {0x52a00200, 0x71000400, 0x54ffffe1, 0xd65f03c0}; /* mov, subs, b.ne, ret */
#else
static const unsigned char code[] = {0xb9, 0, 0, 0x10, 0, 0xff, 0xc9, 0x75, 0xfc, 0xc3}; /* mov, dec, jnz, ret */
#endif

static void write_map(const char *path, const void *start)
{
    int map = open(path, O_WRONLY | O_CREAT | O_TRUNC, 0644);
    dprintf(map, "%lx %zx jitted_loop\n", (unsigned long)start, sizeof code);
    close(map);
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
    union {
        char *bytes;
        void (*run)(void);
    } loop = {mmap(NULL, 4096, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)};
    memcpy(loop.bytes, code, sizeof code);
    __builtin___clear_cache(loop.bytes, loop.bytes + sizeof code);
    char path[40];
    snprintf(path, sizeof path, "/tmp/perf-%d.map", getpid());
    if (strcmp(argv[2], "early") == 0)
        write_map(path, loop.bytes);
    while (clock() < strtol(argv[1], NULL, 10) * (CLOCKS_PER_SEC / 1000))
        loop.run();
    if (strcmp(argv[2], "early") == 0)
        unlink(path);
    if (strcmp(argv[2], "late") == 0)
        write_map(path, loop.bytes);
    return 0;
}
