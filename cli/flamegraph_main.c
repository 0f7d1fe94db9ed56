#include "cli/draw.h"

static const struct option_spec viewing_specs[] = {
    {"open", NULL, set_flag, 0, "Open the graph in a browser"},
    {0},
};

int main(int argc, char **argv)
{
    struct command command = {
        .name = "flamegraph",
        .usage = "[OPTION]... [FILE]... > graph.svg\n[OPTION]... --record COMMAND [ARGUMENT]...",
        .summary = "Draw profiles as one interactive SVG or HTML page, or as text on a terminal.\n"
                   "With no FILE, or with -, read standard input.\n"
                   "Input is folded text, or anything else that stackcollapse reads.",
    };
    struct drawing drawing;
    bool opens_browser = false;
    option_groups groups = {0};
    drawing_init(&drawing, &command.job);
    drawing_list_options(&drawing, &groups);
    VEC_NEXT(groups) = (struct option_group){"Viewing", viewing_specs, &opens_browser};
    VEC_NEXT(groups) = (struct option_group){0};
    command.own_options = groups.items;
    if (command_parse(&command, argv))
        draw(&command, &drawing, opens_browser);
    free(groups.items);
    return command_end(&command);
}
