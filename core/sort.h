/* Sorts numbers in ascending order. To sort other things, put a key in the high 32 bits and an index in the low 32. */
#pragma once

#include <stddef.h>
#include <stdint.h>

void sort_numbers(uint64_t *numbers, size_t count);
