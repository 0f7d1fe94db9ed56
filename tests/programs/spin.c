/* Burns processor time under a known stack. Usage: spin [MILLISECONDS [DEPTH [syscalls]]] */
#include <fcntl.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

static volatile long counter;
static int zeros = -1;

static inline __attribute__((always_inline)) void count_inlined(void)
{
    for (int i = 0; i < 200000; i++)
        counter++;
}

__attribute__((noinline)) static void leaf(void)
{
    static char bytes[1 << 20];
    if (zeros < 0 || read(zeros, bytes, sizeof bytes) < 0)
        count_inlined();
    counter++;
}

__attribute__((noinline)) static void descend(long depth) // NOLINT(misc-no-recursion): deep stacks are the point
{
    if (depth > 1)
        descend(depth - 1);
    else
        leaf();
    counter++;
}

int main(int argc, char **argv)
{
    long milliseconds = argc > 1 ? strtol(argv[1], NULL, 10) : 200, depth = argc > 2 ? strtol(argv[2], NULL, 10) : 3;
    if (argc > 3)
        zeros = open("/dev/zero", O_RDONLY);
    while (clock() < milliseconds * (CLOCKS_PER_SEC / 1000))
        descend(depth);
    return 0;
}
