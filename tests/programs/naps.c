/* Gives up the processor 200 times, and does little else. */
#include <time.h>

int main(void)
{
    for (int i = 0; i < 200; i++)
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
    return 0;
}
