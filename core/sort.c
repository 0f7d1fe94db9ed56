#include "core/sort.h"

#include "core/alloc.h"

#include <stdbool.h>
#include <string.h>

static void sort_by_insertion(uint64_t *numbers, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        uint64_t number = numbers[i];
        size_t at = i;
        for (; at && numbers[at - 1] > number; at--)
            numbers[at] = numbers[at - 1];
        numbers[at] = number;
    }
}

/* Copies the numbers in the order of one of their bytes. Those that tie keep their order. */
static void copy_by_byte(uint64_t *to, const uint64_t *from, size_t count, unsigned shift)
{
    size_t starts[257] = {0};
    for (size_t i = 0; i < count; i++)
        starts[(from[i] >> shift & 255) + 1]++;
    for (size_t byte = 1; byte < 256; byte++)
        starts[byte] += starts[byte - 1];
    for (size_t i = 0; i < count; i++)
        to[starts[from[i] >> shift & 255]++] = from[i];
}

static void sort_by_radix(uint64_t *numbers, size_t count)
{
    uint64_t varying_bits = 0;
    bool indexes_ascend = true;
    for (size_t i = 1; i < count; i++) {
        varying_bits |= numbers[i] ^ numbers[0];
        indexes_ascend &= (uint32_t)numbers[i - 1] <= (uint32_t)numbers[i];
    }
    uint64_t *spare = NEW_ARRAY(uint64_t, count);
    for (unsigned shift = indexes_ascend ? 32 : 0; shift < 64; shift += 8) {
        if (varying_bits >> shift & 255) {
            copy_by_byte(spare, numbers, count, shift);
            memcpy(numbers, spare, count * sizeof *numbers);
        }
    }
    free(spare);
}

void sort_numbers(uint64_t *numbers, size_t count)
{
    /* Nearly every call sorts a handful of siblings, where the tables of a radix sort cost more than the sorting. */
    if (count > 48)
        sort_by_radix(numbers, count);
    else
        sort_by_insertion(numbers, count);
}
