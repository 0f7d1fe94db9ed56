#include "core/sort.h"

#include "core/alloc.h"

static int compare_numbers(const void *a, const void *b)
{
    return ORDER(*(const uint64_t *)a, *(const uint64_t *)b);
}

void sort_numbers(uint64_t *numbers, size_t count)
{
    /* Nearly every call sorts a handful of siblings, where qsort's calls cost more than the sorting. */
    if (count > 48) {
        qsort(numbers, count, sizeof *numbers, compare_numbers);
        return;
    }
    for (size_t i = 1; i < count; i++) {
        uint64_t number = numbers[i];
        size_t at = i;
        for (; at && numbers[at - 1] > number; at--)
            numbers[at] = numbers[at - 1];
        numbers[at] = number;
    }
}
