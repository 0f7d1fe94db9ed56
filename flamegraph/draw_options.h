/* The options that say how a graph looks. */
#pragma once

#include "core/options.h"
#include "core/weight.h"
#include "flamegraph/color.h"

enum form { FORM_SVG, FORM_HTML, FORM_TEXT };
enum theme { THEME_AUTO, THEME_LIGHT, THEME_DARK };
enum order { ORDER_BY_NAME, ORDER_BY_WIDTH };

/* The pixels that are left free at each side of the picture. */
enum { MARGIN = 10 };

struct minimum_width {
    bool is_set, is_percent;
    double value;
};

struct draw_options {
    const char *title, *subtitle, *notes, *font_type, *count_name, *name_type, *encoding, *attributes_path;
    enum form form;
    unsigned width, row_height;
    bool has_form, has_width; /* whether an option gave them */
    double font_size, font_width;
    struct minimum_width minimum_width;
    struct decimal total, factor;
    unsigned palette; /* an index into palette_names */
    enum theme theme;
    enum order order;
    struct optional_color background, search_color, ui_color, stroke_color;
    bool hash, random, diffusion, keep_palette, negate;
    bool inverted, truncate_right, pretty, is_static, no_timeline, with_source;
    bool is_timed_chart; /* set once the input is read: --flamechart was given, and there are times to draw it by */
};

extern const struct draw_options default_draw_options;
extern const struct option_spec graph_option_specs[], text_option_specs[], color_option_specs[];
extern const char *const form_names[], *const theme_names[], *const order_names[];
