/* Calls a function as Python 3.12 does under `-X perf` on x86-64: through code that has no unwinding rules. */
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static volatile unsigned long counter;

/* NOLINTNEXTLINE(bugprone-reserved-identifier): the name is what tells the trampoline from other JIT code. */
static __attribute__((noinline)) void _PyEval_EvalFrameDefault(void)
{
    while (counter < 200000000)
        counter++;
}

int main(void)
{
    /* sub $8, %rsp; call *%rdi; add $8, %rsp; ret */
    static const unsigned char code[] = {0x48, 0x83, 0xec, 0x08, 0xff, 0xd7, 0x48, 0x83, 0xc4, 0x08, 0xc3};
    void *page = mmap(NULL, sizeof code, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    char path[64];
    snprintf(path, sizeof path, "/tmp/perf-%d.map", (int)getpid());
    FILE *map = page == MAP_FAILED ? NULL : fopen(path, "w");
    if (!map)
        return 1;
    fprintf(map, "%lx %zx py::work:a.py\n", (unsigned long)page, sizeof code);
    fclose(map);
    void (*trampoline)(void (*)(void));
    memcpy(page, code, sizeof code);
    memcpy((void *)&trampoline, (void *)&page, sizeof page);
    trampoline(_PyEval_EvalFrameDefault);
    return counter == 0;
}
