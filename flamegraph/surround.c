#include "flamegraph/surround.h"

#include "flamegraph/palette.h"

const struct surround dark_surround = {THEME_DARK, 0x1B1A19, 0xECE7E0, 0xA39C93, 0x55504A};

struct surround surround_of(const struct draw_options *options)
{
    struct surround surround = {options->theme, palette_background(options->palette), 0x26211C, 0x6B635A, 0xD3CCC1};
    bool has_paper = options->background.is_set;
    if (has_paper ? color_is_dark(options->background.value) : options->theme == THEME_DARK)
        surround = dark_surround;
    else if (has_paper || (options->ui_color.is_set && options->theme == THEME_AUTO))
        surround.theme = THEME_LIGHT; /* the user's colours were chosen for one background */
    if (has_paper)
        surround.paper = options->background.value;
    if (options->ui_color.is_set)
        surround.ink = surround.faint_ink = options->ui_color.value;
    return surround;
}
