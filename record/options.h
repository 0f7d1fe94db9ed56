/* The options that ask for a recording. Both commands take them. */
#pragma once

#include "core/options.h"

struct record_options {
    bool record, wall;
    unsigned attach, frequency; /* 0 if not given */
    double duration;            /* in seconds; 0 for no limit */
    string_list events;
    const char *call_graph, *keep;
};

extern const struct option_spec record_option_specs[];

static inline bool wants_recording(const struct record_options *options)
{
    return options->record || options->attach;
}

/* Checks that the options fit one another and the operands, which with --record are the command. */
bool record_options_check(const struct record_options *options, const string_list *operands, struct diag *diag);

void record_options_free(struct record_options *options);
