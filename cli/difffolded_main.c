#include "cli/fold.h"

#define FIELD(name) offsetof(struct command, name)

static const struct option_spec specs[] = {
    {"normalize", NULL, set_flag, FIELD(job.filters.normalize), "Scale the first profile to the total of the second",
     .letter = 'n'},
    {"strip-hex", NULL, set_flag, FIELD(job.filters.strip_hex), "Replace each 0x1234 in a name with 0x...",
     .letter = 's'},
    {0},
};

int main(int argc, char **argv)
{
    struct command command = {
        .name = "difffolded",
        .usage = "[OPTION]... BEFORE AFTER",
        .summary = "Write each stack of two profiles with both its weights, for flamegraph to draw as a differential.\n"
                   "stackcollapse --diff does the same, with more options.",
        .own_options = (const struct option_group[]){{"Comparing", specs, &command}, {0}},
        .has_few_options = true,
        .job.reading.diff = true,
    };
    if (command_parse(&command, argv))
        fold_inputs(&command, &(struct fold_options){0});
    return command_end(&command);
}
