/* Sorting numbers. Callers pack a key above an index. */
#pragma once

#include <stddef.h>
#include <stdint.h>

void sort_numbers(uint64_t *numbers, size_t count);
