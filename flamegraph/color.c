#include "flamegraph/color.h"

bool color_parse(struct slice text, color *result)
{
    uint64_t number;
    if (slice_take(&text, "#")) {
        if (text.size != 6 || !slice_hex_to_u64(text, &number))
            return false;
        *result = (color)number;
        return true;
    }
    if (!slice_take(&text, "rgb(") || !slice_drop_suffix(&text, ")"))
        return false;
    *result = 0;
    for (int channel = 0; channel < 3; channel++) {
        if (!slice_to_u64(slice_trim(slice_take_until(&text, ',')), &number) || number > 255)
            return false;
        *result = *result << 8 | (color)number;
    }
    return !text.size;
}

color color_mix(color a, color b, double share)
{
    /* In integers, so that every machine rounds alike. */
    uint32_t of_b = (uint32_t)(share * 256), mixed = 0;
    for (int shift = 0; shift < 24; shift += 8)
        mixed |= ((a >> shift & 255) * (256 - of_b) + (b >> shift & 255) * of_b) / 256 << shift;
    return mixed;
}

bool color_is_dark(color background)
{
    /* Relative luminance, with squares for sRGB's curve. */
    uint32_t red = background >> 16 & 255, green = background >> 8 & 255, blue = background & 255;
    return 213 * red * red + 715 * green * green + 72 * blue * blue < 210 * 255 * 255;
}
