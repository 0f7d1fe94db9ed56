#include "cli/fold.h"
#include "collapse/formats/table.h"

/* When the program is run through a link such as stackcollapse-perf.pl, the link's name chooses the format. */
static bool follow_own_name(struct command *command, const char *path)
{
    struct slice name = slice_basename(slice_of(path ? path : ""));
    if (!slice_take(&name, "stackcollapse-"))
        return true;
    name = slice_take_until(&name, '.');
    command->job.filters.merge_recursion = slice_is(name, "recursive");
    command->job.reading.format = format_named(name);
    return command->job.reading.format || command->job.filters.merge_recursion ||
           diag_misuse(&command->job.diag, "there is no format '%.*s'; see stackcollapse --list-formats",
                       SLICE_ARG(name));
}

int main(int argc, char **argv)
{
    struct fold_options options = {0};
    struct command command = {
        .name = "stackcollapse",
        .usage = "[OPTION]... [FILE]...\n[OPTION]... --record COMMAND [ARGUMENT]...",
        .summary = "Fold profiles into one line per stack. With no FILE, or with -, read standard input.\n"
                   "The format and any compression are found from the content. Several inputs are merged.",
        .own_options = (const struct option_group[]){{"Output", fold_option_specs, &options}, {0}},
    };
    if (follow_own_name(&command, argv[0]) && command_parse(&command, argv))
        fold_inputs(&command, &options);
    return command_end(&command);
}
