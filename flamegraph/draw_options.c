#include "flamegraph/draw_options.h"

#include "flamegraph/palette.h"

#include <strings.h>

#define FIELD(name) offsetof(struct draw_options, name)

const char *const form_names[] = {"svg", "html", "text", NULL};
const char *const theme_names[] = {"auto", "light", "dark", NULL};
const char *const order_names[] = {"name", "width", NULL};

const struct draw_options default_draw_options = {
    .font_type = "DejaVu Sans Mono,Menlo,Consolas,monospace",
    .width = 1200,
    .row_height = 16,
    .font_size = 12,
    .font_width = 0.605,
    .factor = {.digits = 1},
};

static bool set_form(const struct option_spec *spec, const char *value, void *field, struct buffer *allowed)
{
    struct draw_options *options = field;
    options->has_form = true;
    return set_choice(spec, value, &options->form, allowed);
}

static bool set_width(const struct option_spec *spec, const char *value, void *field, struct buffer *allowed)
{
    struct draw_options *options = field;
    options->has_width = true;
    return set_count(spec, value, &options->width, allowed);
}

static bool set_minimum_width(const struct option_spec *spec, const char *value, void *field, struct buffer *allowed)
{
    struct slice text = slice_of(value);
    bool is_percent = slice_drop_suffix(&text, "%");
    char *end;
    double width = strtod(value, &end);
    *(struct minimum_width *)field = (struct minimum_width){true, is_percent, width};
    buffer_add_text(allowed, "a number of pixels, such as 0.5, or a share, such as 0.1%");
    return text.size && end == slice_end(text) && width >= 0 && width <= (is_percent ? 100 : 1e6);
}

/* Reads a number above 0. It accepts `.5` and `1e-6` too, because scripts that compute a factor write those. */
static bool set_decimal(const struct option_spec *spec, const char *value, void *field, struct buffer *allowed)
{
    enum { MOST_DECIMALS = 18 };
    struct decimal *number = field;
    struct slice digits = slice_of(value), power = SLICE("0");
    if (!slice_cut(digits, "e", &digits, &power))
        slice_cut(digits, "E", &digits, &power);
    bool is_negative = !slice_take(&power, "+") && slice_take(&power, "-");
    struct buffer padded = {0};
    buffer_printf(&padded, "0%.*s", SLICE_ARG(digits));
    uint64_t exponent;
    bool ok = digits.size && decimal_parse(buffer_slice(&padded), number) && number->digits <= UINT64_MAX &&
              slice_to_u64(power, &exponent) && exponent <= MOST_DECIMALS;
    buffer_free(&padded);
    if (ok && is_negative)
        number->decimals += (unsigned)exponent;
    else if (ok)
        number->digits *= weight_power_of_ten((unsigned)exponent);
    buffer_add_text(allowed, "a number above 0, of up to 18 digits");
    return ok && number->digits && number->digits <= UINT64_MAX && number->decimals <= MOST_DECIMALS;
}

static bool set_color(const struct option_spec *spec, const char *value, void *field, struct buffer *allowed)
{
    struct optional_color *choice = field;
    choice->is_set = strcmp(value, "none") != 0;
    buffer_add_text(allowed, "a colour as #rrggbb, or none");
    return !choice->is_set || color_parse(slice_of(value), &choice->value);
}

static bool set_background(const struct option_spec *spec, const char *value, void *field, struct buffer *allowed)
{
    struct optional_color *choice = field;
    choice->is_set = true;
    buffer_add_text(allowed, "yellow, blue, green, grey or #rrggbb");
    return palette_background_named(value, &choice->value) || color_parse(slice_of(value), &choice->value);
}

/* Accepts UTF-8 and the encodings that extend ASCII. For any but UTF-8 the file is written in plain ASCII, which is
 * valid in all of them. */
static bool set_encoding(const struct option_spec *spec, const char *value, void *field, struct buffer *allowed)
{
    static const char *const known[] = {"UTF-8",  "US-ASCII", "ASCII", "ISO-8859-", "windows-125", "KOI8-R",
                                        "EUC-JP", "EUC-KR",   "GBK",   "GB2312",    "GB18030",     "Big5"};
    bool is_utf8_alias = strcasecmp(value, "utf8") == 0;
    *(const char **)field = is_utf8_alias ? "UTF-8" : value;
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        size_t size = strlen(known[i]);
        bool is_family = slice_ends(slice_of(known[i]), "8859-") || slice_ends(slice_of(known[i]), "125");
        if (strncasecmp(value, known[i], size) == 0 &&
            (is_family ? slice_all(slice_of(value + size), is_digit) : !value[size]))
            return true;
        buffer_printf(allowed, "%s%s%s", i ? ", " : "one of ", known[i], is_family ? "N" : "");
    }
    return is_utf8_alias;
}

const struct option_spec graph_option_specs[] = {
    {"to", "FORM", set_form, 0, "What to write (as -o's ending says; text on a terminal; else svg)",
     .choices = form_names},
    {"width", "PIXELS", set_width, 0, "Width of the picture (1200), or columns of text; the viewer fits the window",
     .least = 50, .most = 100000, .classic = true},
    {"height", "PIXELS", set_count, FIELD(row_height), "Height of a frame (16)", .least = 2, .most = 1000,
     .classic = true},
    {"minwidth", "N[%]", set_minimum_width, FIELD(minimum_width),
     "Remove from the file the frames below this many pixels, or this share", .classic = true},
    {"total", "WEIGHT", set_decimal, FIELD(total), "The weight that the full width stands for", .classic = true},
    {"factor", "N", set_decimal, FIELD(factor), "Multiply the weights shown by this", .classic = true},
    {"inverted", NULL, set_flag, FIELD(inverted), "Draw an icicle graph, with the root at the top", .letter = 'i',
     .classic = true},
    {"sort", "ORDER", set_choice, FIELD(order), "Order of siblings", .choices = order_names},
    {"no-sort", NULL, set_nothing, 0, "Accepted as in inferno, and ignored: input never needs sorting"},
    {"no-timeline", NULL, set_flag, FIELD(no_timeline), "Leave times and threads out of the graph's data"},
    {"source", NULL, set_flag, FIELD(with_source), "Put the source text around the hottest lines into the graph"},
    {"static", NULL, set_flag, FIELD(is_static), "Write only the picture, with no script and no data",
     .alias = "no-javascript"},
    {"pretty-xml", NULL, set_flag, FIELD(pretty), "Indent the XML"},
    {"encoding", "NAME", set_encoding, FIELD(encoding), "Declare this encoding, and write the file in it",
     .classic = true},
    {0},
};

const struct option_spec text_option_specs[] = {
    {"title", "TEXT", set_text, FIELD(title), "The heading", .classic = true},
    {"subtitle", "TEXT", set_text, FIELD(subtitle), "A second heading", .classic = true},
    {"notes", "TEXT", set_text, FIELD(notes), "Text to keep in the file, not shown", .classic = true},
    {"countname", "TEXT", set_text, FIELD(count_name), "What the weights count, in place of the profile's unit",
     .classic = true},
    {"nametype", "TEXT", set_text, FIELD(name_type),
     "What the details call a frame, such as Function:", .classic = true},
    {"nameattr", "FILE", set_text, FIELD(attributes_path), "Titles, links and other attributes for named frames",
     .classic = true},
    {"fonttype", "FONT", set_text, FIELD(font_type), "The font of the labels (monospace)", .classic = true},
    {"fontsize", "PIXELS", set_number, FIELD(font_size), "Its size (12)", .least = 1, .most = 500, .classic = true},
    {"fontwidth", "RATIO", set_number, FIELD(font_width), "Its characters' width over its size (0.605)", .least = 0.05,
     .most = 5, .classic = true},
    {"truncate-text-right", NULL, set_flag, FIELD(truncate_right), "Always keep the start of a name that does not fit"},
    {0},
};

const struct option_spec color_option_specs[] = {
    {"colors", "PALETTE", set_choice, FIELD(palette), "The frames' colours", .letter = 'c', .choices = palette_names,
     .classic = true},
    {"theme", "THEME", set_choice, FIELD(theme), "The colours around the frames", .choices = theme_names},
    {"bgcolors", "COLOR", set_background, FIELD(background), "The background: yellow, blue, green, grey or #rrggbb",
     .classic = true},
    {"hash", NULL, set_flag, FIELD(hash), "Give names that start alike the same colour", .classic = true},
    {"random", NULL, set_flag, FIELD(random), "Choose other colours on each run", .classic = true},
    {"deterministic", NULL, set_nothing, 0, "Colour by name alone, which is the default"},
    {"colordiffusion", NULL, set_flag, FIELD(diffusion), "Make wider frames redder"},
    {"cp", NULL, set_flag, FIELD(keep_palette), "Take colours from ./palette.map, and add the new ones to it",
     .classic = true},
    {"negate", NULL, set_flag, FIELD(negate), "In a differential, make what grew blue and what shrank red",
     .classic = true},
    {"search-color", "COLOR", set_color, FIELD(search_color), "The colour of search matches, as #rrggbb"},
    {"uicolor", "COLOR", set_color, FIELD(ui_color), "The colour of headings and controls"},
    {"stroke-color", "COLOR", set_color, FIELD(stroke_color), "Outline each frame in this colour"},
    {0},
};
