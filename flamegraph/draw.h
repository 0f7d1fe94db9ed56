/* The flamegraph command's work, from its options to its output. */
#pragma once

#include "collapse/command.h"
#include "flamegraph/draw_options.h"
#include "record/recorder.h"

/* Gives the status of a command that was recorded, or 0. */
int draw(struct command *command, const struct draw_options *options, const struct record_options *recording);
