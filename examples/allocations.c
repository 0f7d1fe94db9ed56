/* An allocator that profiles itself: each allocation adds its call stack to a profile, weighed by its size.
 *
 *     cc -rdynamic allocations.c $(pkg-config --cflags --libs flashover) -o allocations
 *     ./allocations > allocations.svg
 *
 * -rdynamic lets dladdr() name the program's functions, other than the static ones. */
#define _GNU_SOURCE 1
#include <dlfcn.h>
#include <execinfo.h>
#include <flashover.h>
#include <stdio.h>
#include <stdlib.h>

static fo_profile *profile; /* with several threads, this would need a lock */

__attribute__((noinline)) void *profiled_malloc(size_t size)
{
    enum { MOST_FRAMES = 64 };
    void *addresses[MOST_FRAMES];
    const char *frames[MOST_FRAMES];
    size_t depth = 0;
    /* backtrace() starts at this function, and a profile's stacks start at the root. */
    for (int i = backtrace(addresses, MOST_FRAMES) - 1; i > 0; i--) {
        Dl_info symbol;
        if (dladdr(addresses[i], &symbol) && symbol.dli_sname)
            frames[depth++] = symbol.dli_sname;
    }
    if (fo_add_stack(profile, frames, depth, size, FO_NO_TIME, NULL) != FO_OK)
        fprintf(stderr, "%s\n", fo_error(profile));
    return malloc(size);
}

void read_orders(void)
{
    for (int i = 0; i < 1000; i++)
        free(profiled_malloc(300));
}

void make_report(void)
{
    read_orders();
    free(profiled_malloc(100000));
}

static int write_to_file(void *file, const void *bytes, size_t size)
{
    return fwrite(bytes, 1, size, file) != size;
}

int main(void)
{
    profile = fo_new();
    fo_set_metric(profile, "allocated", "bytes");
    read_orders();
    make_report();

    const char *const options[] = {"--title", "Allocations", "--colors", "mem", NULL};
    fo_status status = fo_draw(profile, options, write_to_file, stdout);
    if (status != FO_OK)
        fprintf(stderr, "%s\n", fo_error(profile));
    fo_free(profile);
    return (int)status;
}
