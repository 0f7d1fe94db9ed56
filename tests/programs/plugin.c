/* A library for busy.c to load. Its working function is named by -DWORK=name. */
#ifndef WORK
#define WORK work
#endif

static volatile long counter;

__attribute__((noinline)) void WORK(void)
{
    for (long i = 0; i < 30000000; i++)
        counter++;
}

void plugin_start(void)
{
    WORK();
    counter++;
}
