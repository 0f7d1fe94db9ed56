#include "flamegraph/draw.h"

int main(int argc, char **argv)
{
    struct draw_options options = default_draw_options;
    struct record_options recording = {0};
    const struct option_group groups[] = {
        {"The graph", graph_option_specs, &options},
        {"Text", text_option_specs, &options},
        {"Colours", color_option_specs, &options},
        {"Recording", record_option_specs, &recording},
        {0},
    };
    struct command command = {
        .name = "flamegraph",
        .usage = "[OPTION]... [FILE]... > graph.svg\n[OPTION]... --record -- COMMAND [ARGUMENT]...",
        .summary = "Draw profiles as one interactive SVG. With no FILE, or with -, read standard input.\n"
                   "Input is folded text, or anything else that stackcollapse reads.",
        .own_options = groups,
    };
    int recorded_status = command_parse(&command, argv) ? draw(&command, &options, &recording) : 0;
    int status = command_end(&command);
    return recorded_status ? recorded_status : status;
}
