/* Option tables. One table drives parsing, --help, the man page and the completions. */
#pragma once

#include "core/diag.h"

typedef VEC(const char *) string_list;

struct option_spec;

/* Stores an option's value in its field. If the value is bad, it returns false, and `allowed` then completes the
 * sentence "--name takes ...". `value` is NULL for a flag, and for an optional value that was left out. */
typedef bool option_setter(const struct option_spec *spec, const char *value, void *field, struct buffer *allowed);

struct option_spec {
    const char *name;  /* NULL ends a table */
    const char *value; /* what --help calls the value; NULL for a flag; in brackets if it may be left out */
    option_setter *set;
    size_t offset; /* of the field in the group's target */
    const char *help;
    const char *alias;
    const char *const *choices; /* ends with NULL */
    double least, most;
    char letter;
    bool precedes_command; /* the operands are then a command, and options end at its first word */
    bool classic;          /* FlameGraph has this option too, so it wins when an abbreviation fits several */
};

static inline bool option_needs_value(const struct option_spec *spec)
{
    return spec->value && spec->value[0] != '[';
}

struct option_group {
    const char *title; /* NULL ends a list */
    const struct option_spec *specs;
    void *target; /* the struct whose fields the options set */
};

/* The usual setters. Each comment gives the type of the field. */
option_setter set_flag;    /* bool */
option_setter clear_flag;  /* bool */
option_setter set_nothing; /* none: the option is accepted and ignored */
option_setter set_text;    /* const char * */
option_setter set_list;    /* string_list, one item for each use */
option_setter set_pattern; /* the same, of regular expressions */
option_setter set_count;   /* unsigned, from `least` to `most` */
option_setter set_number;  /* double, from `least` to `most` */
option_setter set_share;   /* double: `5%` or `5` is 0.05; up to `most` percent */
option_setter set_choice;  /* an enum: the index in `choices` */

/* Appends the option's choices, as in `a, b or c`. */
void options_list_choices(const struct option_spec *spec, struct buffer *out);
