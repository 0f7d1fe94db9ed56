/* When a log's lines are mixed into a fixture, or another file is joined to it, the result must be right or an error.
 * It must never be silently wrong. */
#include "collapse/formats/table.h"
#include "collapse/syntax/noise.h"
#include "tests/unit/fixtures.h"

#include <stdio.h>

struct outcome {
    struct buffer folded, notes;
    weight_t total;
    bool failed;
};

static struct outcome read_inputs(const char *options, const char *path, const char *other_path, size_t block_size)
{
    struct trial trial;
    trial_prepare(&trial, options, path);
    if (other_path)
        VEC_NEXT(trial.command.inputs) = other_path;
    trial.command.job.reading.block_size = block_size;
    trial_load(&trial);
    struct outcome outcome = {.failed = !trial.profile};
    if (trial.profile) {
        outcome.folded = folded_text(trial.profile);
        outcome.total = tree_total(trial.profile->tree, AFTER);
    }
    VEC_EACH(note, trial.command.job.diag.notes)
        buffer_add_text(&outcome.notes, *note);
    trial_free(&trial);
    return outcome;
}

static void outcome_free(struct outcome *outcome)
{
    buffer_free(&outcome->folded);
    buffer_free(&outcome->notes);
}

static enum standing standing_of(const struct fixture *fixture)
{
    return format_named(slice_of(fixture->format))->standing;
}

static const char *const log_lines[] = {
    "2026-03-04 10:11:12 INFO  listening on port 8080\n",
    "[main] WARN shop.Cart - retrying after a timeout (attempt 3)\n",
    "200 OK\n",
    "0.125: [GC pause (young) 24M->8M(64M), 0.004 secs]\n",
    "{\"level\":\"info\",\"msg\":\"ready\"}\n",
};

static const char *const exceptions[] = {
    ("java.io.IOException: no config\n\tat Shop.load(Shop.java:9)\n\tat Shop.main(Shop.java:2)\n"
     "Caused by: shop.Missing: x\n\tat Shop.open(Shop.java:20)\n\t... 2 more\n"),
    "Traceback (most recent call last):\n  File \"job.py\", line 8, in <module>\n    work()\nValueError: bad\n",
    "Error: refused\n    at connect (/srv/app.js:4:11)\n    at Object.<anonymous> (/srv/app.js:9:1)\n",
};

struct tally {
    size_t clean, refused, wrong;
};

static void try_insertion(const struct fixture *fixture, const char *noise, size_t at, size_t block_size,
                          struct tally *tally)
{
    struct buffer text = {0};
    buffer_add(&text, slice_first(fixture->content, at));
    buffer_add_text(&text, noise);
    buffer_add(&text, slice_from(fixture->content, at));
    struct outcome outcome = read_inputs(fixture->options, write_scratch(buffer_slice(&text)), NULL, block_size);
    bool is_clean = slice_equal(buffer_slice(&outcome.folded), fixture->expected);
    ++*(outcome.failed ? &tally->refused : is_clean ? &tally->clean : &tally->wrong);
    if (!outcome.failed && !is_clean)
        print_error("%s is misread with '%.6s' at byte %zu\n", fixture->path, noise, at);
    outcome_free(&outcome);
    buffer_free(&text);
}

static void insert_anywhere(const char *const *noises, size_t count)
{
    enum { PLACES = 6 };
    uint64_t seed = 12;
    struct tally tally = {0};
    VEC_EACH(fixture, fixtures) {
        bool is_data = noises == exceptions && standing_of(fixture) == STANDING_EXCEPTIONS;
        if (!fixture->is_first_use || !is_lines_of_text(fixture) || !fixture->expected.size || is_data)
            continue;
        for (size_t i = 0; i < count * PLACES; i++) {
            size_t size = fixture->content.size, at = i < count ? 0 : i < 2 * count ? size : random_below(&seed, size);
            while (at && fixture->content.data[at - 1] != '\n')
                at--;
            try_insertion(fixture, noises[i % count], at, i % 2 ? 97 : 0, &tally);
        }
    }
    assert_int_equal(tally.wrong, 0);
    assert_true(tally.clean > tally.refused * 8); /* refusing everything would not do */
}

static void log_lines_change_nothing(void **state)
{
    insert_anywhere(log_lines, COUNT_OF(log_lines));
}

static void exceptions_change_nothing(void **state)
{
    insert_anywhere(exceptions, COUNT_OF(exceptions));
}

static void a_log_prefix_misleads_no_reader(void **state)
{
    static const char *const prefixes[] = {"2026-03-04T10:11:12.0000001Z ", "app-1  | ",
                                           "Mar  4 10:11:12 box app[7]: "};
    size_t wrong = 0;
    VEC_EACH(fixture, fixtures) {
        for (size_t i = 0; i < COUNT_OF(prefixes) && fixture->is_first_use && is_lines_of_text(fixture); i++) {
            struct buffer text = {0};
            for (struct slice rest = fixture->content; rest.size; buffer_add_byte(&text, '\n')) {
                buffer_add_text(&text, prefixes[i]);
                buffer_add(&text, slice_take_until(&rest, '\n'));
            }
            struct outcome outcome = read_inputs(fixture->options, write_scratch(buffer_slice(&text)), NULL, 0);
            if (!outcome.failed && !slice_equal(buffer_slice(&outcome.folded), fixture->expected) && ++wrong)
                print_error("%s is misread behind '%s'\n", fixture->path, prefixes[i]);
            outcome_free(&outcome);
            buffer_free(&text);
        }
    }
    assert_int_equal(wrong, 0);
}

/* Two joined files of the same standing must add up. Otherwise only the one with the better standing is read, such as
 * a profile beside an exception's trace, and a note must say that the other was skipped. */
static bool is_joined_rightly(const struct fixture *first, const struct fixture *second, const struct outcome *joined)
{
    bool is_same_standing = standing_of(first) == standing_of(second);
    const struct fixture *kept = standing_of(first) <= standing_of(second) ? first : second;
    struct outcome apart = read_inputs("", kept->path, is_same_standing ? second->path : NULL, 0);
    struct slice notes = buffer_slice(&joined->notes);
    bool is_right = slice_equal(buffer_slice(&joined->folded), buffer_slice(&apart.folded)) &&
                    (is_same_standing || slice_holds(notes, "skipped"));
    /* perf text with no column for the thread's name looks like that of threads with empty names. */
    is_right |= slice_holds(buffer_slice(&joined->folded), "[unnamed]") && strcmp(first->format, "perf") == 0 &&
                strcmp(second->format, "perf") == 0 && joined->total == apart.total;
    outcome_free(&apart);
    /* Within one file, DTrace's aggregations of two shapes are two metrics. */
    return is_right || (strcmp(first->format, "dtrace") == 0 && strcmp(second->format, "dtrace") == 0 &&
                        slice_holds(notes, "left out"));
}

static bool is_joinable(const struct fixture *fixture)
{
    return fixture->is_first_use && fixture->expected.size && strcmp(fixture->format, "perf-data") != 0;
}

/* The first fixture of each format is joined to every other. JOIN_ALL=1 tries all pairs. */
static void joined_files_add_up_or_are_refused(void **state)
{
    size_t wrong = 0, added = 0;
    VEC_EACH(first, fixtures) {
        VEC_EACH(second, fixtures) {
            bool leads = first == fixtures.items || strcmp(first[-1].format, first->format) != 0 ||
                         second == fixtures.items || strcmp(second[-1].format, second->format) != 0;
            bool is_due = leads || strcmp(first->format, second->format) == 0 || getenv("JOIN_ALL");
            if (!is_due || !is_joinable(first) || !is_joinable(second))
                continue;
            struct buffer text = {0};
            buffer_add(&text, first->content);
            if (is_lines_of_text(first) && slice_last(first->content) != '\n')
                buffer_add_byte(&text, '\n');
            buffer_add(&text, second->content);
            struct outcome joined = read_inputs("", write_scratch(buffer_slice(&text)), NULL, 0);
            added += !joined.failed && first == second;
            if ((joined.failed ? first == second : !is_joined_rightly(first, second, &joined)) && ++wrong)
                print_error("%s joined to %s is %s\n", first->path, second->path,
                            joined.failed ? "refused" : "misread");
            outcome_free(&joined);
            buffer_free(&text);
        }
    }
    assert_int_equal(wrong, 0);
    assert_true(added > 50);
}

static void data_is_found_far_down_a_log(void **state)
{
    struct buffer log = {0};
    while (log.size < 140 << 10)
        buffer_add_text(&log, log_lines[log.size % 2]);
    size_t log_size = log.size, missed = 0;
    VEC_EACH(fixture, fixtures) {
        bool leads = fixture == fixtures.items || strcmp(fixture[-1].format, fixture->format) != 0;
        if (!leads || !is_lines_of_text(fixture) || fixture->content.size < 100)
            continue;
        log.size = log_size;
        buffer_add(&log, fixture->content);
        struct outcome outcome = read_inputs(fixture->options, write_scratch(buffer_slice(&log)), NULL, 0);
        bool may_refuse = strcmp(fixture->format, "svg") == 0 || is_one_of(fixture->content.data[0], "{[<");
        if (!(outcome.failed && may_refuse) && !slice_equal(buffer_slice(&outcome.folded), fixture->expected) &&
            ++missed)
            print_error("%s is missed below a long log\n", fixture->path);
        outcome_free(&outcome);
    }
    buffer_free(&log);
    assert_int_equal(missed, 0);
}

static void tables_are_not_folded_text(void **state)
{
    assert_folds("", "name, stack, time\napp, a/b, 9.77\napp, a/c, 10.5\n", "error: unknown format");
    assert_folds("", "app; a/b; 9\napp; a/c; 10\n", "error: unknown format");
    assert_folds("", "app\tmain\t3\t9\napp\tidle\t4\t10\n", "error: unknown format");
}

static void what_we_write_reads_back(void **state)
{
    assert_folds("--reverse", "process 1;f 5\nprocess 1;g 7\n", "f;process 1  5\ng;process 1  7\n");
    assert_folds("", "f;process 1  5\ng;process 1  7\n", "f;process 1  5\ng;process 1  7\n");
    assert_folds("--reverse", ";main 5\n", "main;; 5\n");
    assert_folds("", "main;; 5\n", "main;; 5\n");
    assert_folds("--reverse", "main;# x 5\n", " # x;main 5\n");
    assert_folds("", " # x;main 5\n", " # x;main 5\n");
}

static void assert_notes(const char *input, const char *folded, const char *words)
{
    struct outcome outcome = read_inputs("", write_scratch(slice_of(input)), NULL, 0);
    assert_text(buffer_slice(&outcome.folded), folded);
    if (!slice_holds(buffer_slice(&outcome.notes), words))
        fail_msg("the notes lack '%s': %s", words, buffer_string(&outcome.notes));
    outcome_free(&outcome);
}

static void ambiguous_input_gets_a_note(void **state)
{
    assert_notes("a;b 1 2\na;c 3 4\n", "a;b 1 2\na;c 3 4\n", "read as a differential");
    assert_notes("a;b 1 2\na;c 3 4\na;d 5", "a;b 1 2\na;c 3 4\n", "taken as cut off");
    assert_notes("Listening on port 8080\na;b 1\n", "Listening on port 8080\na;b 1\n", "'Listening on port'");
    assert_notes("\n              a`f\n                9\n\n\n              a`f\n                2\n", "a`f 11\n",
                 "added up 2 printouts");
    assert_notes("Tracing off-CPU time (us) of all threads\n    read\n        900\n"
                 "Sampling at 49 Hertz of all threads by user stack\n    spin\n        7\n",
                 "read 900\n", "left out: count");
}

static void the_end_of_a_log_prefix_is_found(void **state)
{
    assert_int_equal(log_prefix_size(SLICE("2026-03-04T10:11:12.5Z stdout F x")), 32);
    assert_int_equal(log_prefix_size(SLICE("web-1  | [10:11:12] x")), 20);
    assert_int_equal(log_prefix_size(SLICE("shop 70 1.000000: 1000 cycles:")), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(log_lines_change_nothing),         cmocka_unit_test(exceptions_change_nothing),
        cmocka_unit_test(a_log_prefix_misleads_no_reader),  cmocka_unit_test(joined_files_add_up_or_are_refused),
        cmocka_unit_test(data_is_found_far_down_a_log),     cmocka_unit_test(tables_are_not_folded_text),
        cmocka_unit_test(what_we_write_reads_back),         cmocka_unit_test(ambiguous_input_gets_a_note),
        cmocka_unit_test(the_end_of_a_log_prefix_is_found),
    };
    return cmocka_run_group_tests(tests, load_fixtures, NULL);
}
