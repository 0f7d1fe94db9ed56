/* What the commands share: options for reading, --help, --version, the inputs and the output. */
#pragma once

#include "collapse/read_options.h"
#include "core/output.h"
#include "core/profile.h"

struct command {
    /* Set by the program. */
    const char *name, *usage, *summary;
    const struct option_group *own_options;

    struct read_options reading;
    string_list inputs;
    const char *output_path;
    bool quiet, help, version;
    struct diag diag;
};

/* False if the program should end now: after --help, or a wrong call. */
bool command_parse(struct command *command, char **argv);

/* Fails if the output would replace this file, which may be NULL. */
bool command_spares(struct command *command, const char *path);

/* Spares every input. */
bool command_open_output(struct command *command, struct output *output);

/* NULL on failure. */
struct profile *command_load(struct command *command);

/* Prints the notes and any error, and gives the exit status. */
int command_end(struct command *command);
