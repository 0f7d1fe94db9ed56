#include "flamegraph/draw.h"

int main(int argc, char **argv)
{
    struct draw_options options = default_draw_options;
    const struct option_group groups[] = {
        {"The graph", graph_option_specs, &options},
        {"Text", text_option_specs, &options},
        {"Colours", color_option_specs, &options},
        {0},
    };
    struct command command = {
        .name = "flamegraph",
        .usage = "[OPTION]... [FILE]... > graph.svg",
        .summary = "Draw profiles as one interactive SVG. With no FILE, or with -, read standard input.\n"
                   "Input is folded text, or anything else that stackcollapse reads.",
        .own_options = groups,
    };
    if (command_parse(&command, argv))
        draw(&command, &options);
    return command_end(&command);
}
