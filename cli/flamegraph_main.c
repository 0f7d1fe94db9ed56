#include "cli/draw.h"

static const struct option_spec viewing_specs[] = {
    {"open", NULL, set_flag, 0, "Open the graph in a browser"},
    {0},
};

int main(int argc, char **argv)
{
    struct draw_options options = default_draw_options;
    bool opens_browser = false;
    const struct option_group groups[] = {
        {"The graph", graph_option_specs, &options},
        {"Text", text_option_specs, &options},
        {"Colours", color_option_specs, &options},
        {"Viewing", viewing_specs, &opens_browser},
        {0},
    };
    struct command command = {
        .name = "flamegraph",
        .usage = "[OPTION]... [FILE]... > graph.svg\n[OPTION]... --record COMMAND [ARGUMENT]...",
        .summary = "Draw profiles as one interactive SVG or HTML page, or as text on a terminal.\n"
                   "With no FILE, or with -, read standard input.\n"
                   "Input is folded text, or anything else that stackcollapse reads.",
        .own_options = groups,
    };
    if (command_parse(&command, argv))
        draw(&command, &options, opens_browser);
    return command_end(&command);
}
