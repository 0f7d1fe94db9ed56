#include "core/slice.h"

const bool hex_digits[256] = {
    ['0'] = true, ['1'] = true, ['2'] = true, ['3'] = true, ['4'] = true, ['5'] = true, ['6'] = true, ['7'] = true,
    ['8'] = true, ['9'] = true, ['a'] = true, ['b'] = true, ['c'] = true, ['d'] = true, ['e'] = true, ['f'] = true,
    ['A'] = true, ['B'] = true, ['C'] = true, ['D'] = true, ['E'] = true, ['F'] = true};

static bool is_not_slash(char c)
{
    return c != '/' && c != '\\';
}

struct slice slice_basename(struct slice path)
{
    return slice_drop_while(&path, is_not_slash);
}

int slice_compare(struct slice a, struct slice b)
{
    size_t shorter = a.size < b.size ? a.size : b.size;
    int order = shorter ? memcmp(a.data, b.data, shorter) : 0;
    return order ? order : (a.size > b.size) - (a.size < b.size);
}

size_t slice_common_prefix(struct slice a, struct slice b)
{
    size_t shorter = a.size < b.size ? a.size : b.size, same = 0;
    /* Sorted folded lines share kilobytes, so narrow down with the C library's vector code. */
    while (same + 256 <= shorter && memcmp(a.data + same, b.data + same, 256) == 0)
        same += 256;
    while (same + 8 <= shorter && memcmp(a.data + same, b.data + same, 8) == 0)
        same += 8;
    while (same < shorter && a.data[same] == b.data[same])
        same++;
    return same;
}

bool slice_to_u64(struct slice text, uint64_t *value)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < text.size; i++)
        if (!is_digit(text.data[i]) || __builtin_mul_overflow(sum, 10, &sum) ||
            __builtin_add_overflow(sum, text.data[i] - '0', &sum))
            return false;
    *value = sum;
    return text.size > 0;
}

bool slice_hex_to_u64(struct slice text, uint64_t *value)
{
    if (text.size > 16 || !slice_all(text, is_hex))
        return false;
    *value = 0;
    for (size_t i = 0; i < text.size; i++)
        *value =
            *value << 4 | (uint64_t)(is_digit(text.data[i]) ? text.data[i] - '0' : (text.data[i] | 0x20) - 'a' + 10);
    return true;
}
