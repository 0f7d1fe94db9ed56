/* A fixed amount of work in ten equal functions. With an argument, one of them does twice as much: 10% more in all. */
static volatile unsigned long result;

#define STAGE(name, step)                                                                                              \
    __attribute__((noinline)) static void name(long rounds)                                                            \
    {                                                                                                                  \
        unsigned long value = result;                                                                                  \
        while (rounds--)                                                                                               \
            value = value * value + (step);                                                                            \
        result = value;                                                                                                \
    }

STAGE(load, 1)
STAGE(scan, 3)
STAGE(parse, 5)
STAGE(check, 7)
STAGE(lower, 9)
STAGE(fold, 11)
STAGE(order, 13)
STAGE(place, 15)
STAGE(emit, 17)
STAGE(save, 19)

int main(int argc, char **argv)
{
    void (*const stages[])(long) = {load, scan, parse, check, lower, fold, order, place, emit, save};
    for (long turn = 0; turn < 1000; turn++)
        stages[turn % 10]((600000 + turn * 7919 % 1000) * (argc > 1 && stages[turn % 10] == parse ? 2 : 1));
    return 0;
}
