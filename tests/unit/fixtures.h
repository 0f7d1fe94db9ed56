/* The rows of every cases.tsv under tests/fixtures. */
#pragma once

#include "tests/unit/support.h"

struct fixture {
    const char *format, *path, *options;
    struct slice content; /* decompressed, and in UTF-8 */
    struct slice expected;
    bool is_first_use; /* no earlier row has the same input */
};

extern struct fixtures {
    struct fixture *items;
    size_t count, capacity;
} fixtures;

/* Fills `fixtures`. Give it to cmocka as the setup of a group of tests. */
int load_fixtures(void **state);

bool is_lines_of_text(const struct fixture *fixture);
