/* What the commands share: options for reading, --help, --version, the inputs and the output. */
#pragma once

#include "collapse/read_options.h"
#include "core/describe.h"
#include "core/filter.h"
#include "core/output.h"
#include "core/profile.h"

struct command {
    /* Set by the program. */
    const char *name, *usage, *summary;
    const struct option_group *own_options;
    bool is_plain; /* takes no options for reading or filtering */

    struct read_options reading;
    struct filter_options filters;
    string_list inputs;
    const char *output_path;
    enum description description;
    bool quiet, help, version, list_formats;
    struct diag diag;
    const char *why_empty; /* for when the profile that was loaded has no weight */
};

/* False if the program should end now: after --help, or a wrong call. */
bool command_parse(struct command *command, char **argv);

/* With no input named, takes standard input, unless that is a terminal. */
bool command_default_input(struct command *command);

/* Fails if the output would replace this file, which may be NULL. */
bool command_spares(struct command *command, const char *path);

/* Spares every input. */
bool command_open_output(struct command *command, struct output *output);

/* Reads and filters the inputs. NULL on failure. */
struct profile *command_load(struct command *command);

/* Fails if the profile has no samples and the output is a file, which a mistyped filter must not destroy. */
bool command_may_write(struct command *command, const struct profile *profile, const struct output *output);

/* Prints the notes and any error, and gives the exit status. */
int command_end(struct command *command);
