/* What the unit tests share. */
#pragma once

#include "cli/command.h"
#include "collapse/formats/table.h"
#include "flamegraph/svg.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#define assert_text(actual, expected) assert_text_at(actual, expected, __FILE__, __LINE__)
void assert_text_at(struct slice actual, const char *expected, const char *file, int line);

/* A seeded generator, the same on every machine. */
uint32_t random_below(uint64_t *state, uint32_t bound);

struct buffer read_file(const char *path);

/* Writes a private file, and gives its path, which is the same each time. */
const char *write_scratch(struct slice content);

/* A run of stackcollapse that stops before it prints. A test may change `command.job.reading` between trial_prepare()
 * and trial_load(). */
struct trial {
    struct command command;
    struct buffer words;
    struct profile *profile; /* NULL if it failed */
};

void trial_prepare(struct trial *trial, const char *options, const char *path);
void trial_load(struct trial *trial);
void trial_free(struct trial *trial);

/* capture_begin() makes an output, and capture_end() closes it and returns what was written to it. */
struct output capture_begin(void);
struct buffer capture_end(struct output *output);

struct buffer folded_text(const struct profile *profile);

/* Returns the folded text of an input, or else `error: ` and the message. In assert_folds(), an expected error need
 * only be the start of the message. */
struct buffer fold(const char *options, struct slice input);
#define assert_folds(options, input, expected) assert_folds_at(options, input, expected, __FILE__, __LINE__)
void assert_folds_at(const char *options, const char *input, const char *expected, const char *file, int line);

/* The graph's whole file. The caller frees it. */
struct buffer svg_of(const struct graph *graph, unsigned threads);
