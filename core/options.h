/* Option tables. One table drives parsing, --help, the man page and the completions. */
#pragma once

#include "core/diag.h"

typedef VEC(const char *) string_list;

struct option_spec;

/* Stores a value in its field. On a bad value, returns false and says in `allowed` what is allowed. */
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
    bool classic;          /* FlameGraph has it, so a prefix that was unique there still means this option */
};

struct option_group {
    const char *title; /* NULL ends a list */
    const struct option_spec *specs;
    void *target;
};

option_setter set_flag;    /* bool */
option_setter clear_flag;  /* bool */
option_setter set_nothing; /* accepted for other tools' sake */
option_setter set_text;    /* const char * */
option_setter set_list;    /* string_list, one item for each use */
option_setter set_pattern; /* the same, of regular expressions */
option_setter set_count;   /* unsigned, from `least` to `most` */
option_setter set_number;  /* double, from `least` to `most` */
option_setter set_share;   /* double: `5%` or `5` is 0.05; up to `most` percent */
option_setter set_choice;  /* an enum: the index in `choices` */

/* Adds `a, b or c`. */
void options_list_choices(const struct option_spec *spec, struct buffer *out);
