/* Profiling a command or a running process with perf, to draw it in the same step. */
#pragma once

#include "core/options.h"

struct record_options {
    bool record, open;
    unsigned attach, frequency;
    double duration;
    const char *event, *call_graph, *keep;
};

extern const struct option_spec record_option_specs[];

static inline bool wants_recording(const struct record_options *options)
{
    return options->record || options->attach;
}

bool record_check(const struct record_options *options, const string_list *operands, struct diag *diag);

struct recorded {
    struct buffer path;
    bool is_temporary;
    int status; /* the command's; 0 if it was stopped from here */
};

/* Discard the result even if this fails. */
bool record_run(const struct record_options *options, const string_list *command, struct recorded *recorded,
                struct diag *diag);
void record_discard(struct recorded *recorded);

/* Shows a file in the user's browser, without waiting. */
void open_in_browser(const char *path, struct diag *diag);
