#include "collapse/collapse.h"

static bool set_top(const struct option_spec *spec, const char *value, void *field, struct buffer *allowed)
{
    return set_count(spec, value ? value : "20", field, allowed);
}

static const struct option_spec specs[] = {
    {"top", "[=N]", set_top, 0, "Print a table of the N heaviest functions (20), or of the largest changes", .least = 1,
     .most = 1e9},
    {0},
};

int main(int argc, char **argv)
{
    unsigned top = 0;
    struct command command = {
        .name = "stackcollapse",
        .usage = "[OPTION]... [FILE]...",
        .summary = "Fold profiles into one line per stack. With no FILE, or with -, read standard input.\n"
                   "The format and any compression are found from the content. Several inputs are merged.",
        .own_options = (const struct option_group[]){{"Output", specs, &top}, {0}},
    };
    if (command_parse(&command, argv))
        collapse(&command, top);
    return command_end(&command);
}
