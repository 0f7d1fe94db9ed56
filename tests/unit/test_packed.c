/* A graph reads back as the profile that it was drawn from, and damage to its data is noticed. */
#include "core/base64.h"
#include "core/deflate.h"
#include "flamegraph/svg.h"
#include "profile/packed.h"
#include "tests/unit/support.h"

#include <stdio.h>

#define PICK(state, list) ((list)[random_below(state, COUNT_OF(list))])

/* Two events on four threads, one of which changes its name. The clock starts off a whole millisecond. */
static struct buffer random_perf_text(uint64_t *state)
{
    static const char *const threads[] = {"alpha 10/11", "alpha 10/12", "beta 20/21", "gamma 20/21", "delta 20/22"};
    struct buffer text = {0};
    unsigned micros = 7000321, step = random_below(state, 2) ? 900 : 90000;
    for (unsigned i = 0; i < 120; i++) {
        micros += 1 + random_below(state, step);
        /* Within a tick the order of two threads is not kept, so the renamed one gets ticks of its own. */
        const char *thread = PICK(state, threads);
        micros += strstr(thread, "/21") ? 1000 : 0;
        unsigned period = random_below(state, 2) ? 3000 : 6 * (1 + random_below(state, 5000));
        buffer_printf(&text, "%s %u.%06u: %u %s:\n", thread, micros / 1000000, micros % 1000000, period,
                      i && random_below(state, 3) == 0 ? "instructions" : "cycles");
        for (unsigned depth = 0, count = 1 + random_below(state, 5); depth < count; depth++) {
            unsigned function = random_below(state, 5), line = 1 + random_below(state, 3);
            buffer_printf(&text, "\t%x f%u+0x1 (/lib/m%u.so)\n", 4096 + line, function, random_below(state, 2));
            if (!depth)
                buffer_printf(&text, "  s%u.c:%u\n", function % 3, line);
        }
        buffer_add_byte(&text, '\n');
    }
    return text;
}

/* Calls on two threads, with gaps between them, timed to the nanosecond. */
static struct buffer random_trace(uint64_t *state)
{
    struct buffer text = {0};
    const char *separator = "[";
    for (unsigned thread = 11; thread <= 12; thread++) {
        for (unsigned i = 0, start = 5000 + random_below(state, 900); i < 30; i++) {
            unsigned length = 4 + random_below(state, random_below(state, 2) ? 300 : 90000);
            for (unsigned depth = 0; depth < 2; depth++, separator = ",")
                buffer_printf(&text,
                              "%s{\"ph\":\"X\",\"name\":\"f%u\",\"pid\":1,\"tid\":%u,\"ts\":%u.%03u,\"dur\":%u}\n",
                              separator, random_below(state, 5), thread, start + depth, random_below(state, 1000),
                              length / (1 + 3 * depth));
            start += length + 1 + random_below(state, 3000);
        }
    }
    buffer_add_byte(&text, ']');
    return text;
}

static struct buffer draw(const char *options, struct slice input, double least_percent)
{
    struct trial trial;
    trial_prepare(&trial, options, write_scratch(input));
    trial.command.job.reading.needs = (struct needs){.details = true, .all_metrics = true, .timeline = true};
    trial_load(&trial);
    if (!trial.profile)
        fail_msg("%s", buffer_string(&trial.command.job.diag.error));
    struct draw_options drawing = default_draw_options;
    drawing.minimum_width = (struct minimum_width){true, true, least_percent};
    graph_apply_options(trial.profile, &drawing, &trial.command.job.diag);
    struct graph *graph = graph_new(trial.profile, &drawing, &(struct name_attributes){0}, NULL, 1);
    struct buffer svg = svg_of(graph, 1);
    graph_free(graph);
    trial_free(&trial);
    return svg;
}

static void assert_reads_alike(struct slice input, const char *filter, struct slice svg, const char *selection)
{
    char both[200];
    snprintf(both, sizeof both, "%s %s", filter, selection);
    struct buffer expected = fold(both, input), actual = fold(selection, svg);
    if (slice_starts(buffer_slice(&expected), "error") || strcmp(buffer_string(&expected), buffer_string(&actual)) != 0)
        fail_msg("with %s, the input gives\n%.300s\nand its graph\n%.300s", both, expected.data,
                 buffer_string(&actual));
    buffer_free(&expected);
    buffer_free(&actual);
}

static void every_selection_reads_from_a_graph_as_from_its_input(void **unused)
{
    static const char *const filters[] = {"",          "--focus=f1",       "--ignore=f2", "--hide=f0", "--max-depth=3",
                                          "--reverse", "--merge-recursion"};
    static const char *const metrics[] = {"--metric=cycles", "--metric=instructions"};
    static const char *const threads[] = {"", "--thread=^11$", "--thread=2$", "--thread=alpha|gamma|12"};
    static const char *const groupings[] = {"--group-by=module", "--group-by=file", "--group-by=line"};
    for (uint64_t seed = 1; seed <= 40; seed++) {
        uint64_t state = seed;
        bool is_trace = seed % 4 == 0;
        const char *filter = filters[seed % COUNT_OF(filters)];
        struct buffer input = is_trace ? random_trace(&state) : random_perf_text(&state);
        struct buffer svg = draw(filter, buffer_slice(&input), 0), redrawn = draw("", buffer_slice(&svg), 0);
        assert_reads_alike(buffer_slice(&input), filter, buffer_slice(&svg), "");
        for (unsigned i = 0; i < 8; i++) {
            /* A graph's spans can be cut at any time, but its other samples only at whole milliseconds. */
            unsigned from = random_below(&state, 20) * 1000, to = from + 1000 * (20 + random_below(&state, 1 << 2 * i));
            from += is_trace ? random_below(&state, 1000) : 0;
            /* Groupings and charts are tried only without a filter. On the input, a filter would match the grouped
             * names, and the samples that it drops would still decide the order of a chart's lanes. */
            const char *view = *filter || is_trace ? ""
                               : i % 2             ? PICK(&state, groupings)
                                                   : "--flamechart --thread=^21$";
            char selection[160];
            snprintf(selection, sizeof selection, "%s %s --time=%.6f..%.6f %s", is_trace ? "" : PICK(&state, metrics),
                     strstr(view, "chart") ? "" : PICK(&state, threads), from / 1e6, to / 1e6, view);
            assert_reads_alike(buffer_slice(&input), filter, buffer_slice(i < 4 ? &svg : &redrawn), selection);
        }
        buffer_free(&input);
        buffer_free(&svg);
        buffer_free(&redrawn);
    }
}

static void whole_seconds_cut_exactly_in_a_long_recording(void **unused)
{
    const char *text = "a 1 100.000000: 1 cycles:\n\t1 f (m)\n\na 1 5099.999999: 2 cycles:\n\t1 g (m)\n\n"
                       "a 1 5100.000000: 4 cycles:\n\t1 h (m)\n\na 1 40100.000000: 8 cycles:\n\t1 i (m)\n\n";
    struct buffer svg = draw("--ignore=^f$", slice_of(text), 0);
    assert_folds("--time=4999..5000", buffer_string(&svg), "a;g 2\n");
    assert_folds("--time=5000..5001", buffer_string(&svg), "a;h 4\n");
    assert_folds("--time=4999.8..5000", buffer_string(&svg), "a;g 2\n");
    assert_folds("--time=4999.9..5000", buffer_string(&svg), "error: this graph keeps times in steps of 0.2 s");
    buffer_free(&svg);
}

static struct buffer inflated_data(struct buffer svg)
{
    struct slice piece = {0};
    struct buffer deflated = {0}, inflated = {0};
    assert_true(slice_cut(buffer_slice(&svg), "<piece>", NULL, &piece));
    assert_true(base64_decode(&deflated, slice_take_until(&piece, '<')));
    assert_true(inflate_whole(buffer_slice(&deflated), MAX_UNPACKED_SIZE, &inflated));
    buffer_free(&deflated);
    buffer_free(&svg);
    return inflated;
}

static void nothing_that_was_removed_stays_in_the_data(void **unused)
{
    struct slice text = SLICE("app 1 1.0: 99 cycles:\n\t1 work (/bin/app)\n  work.c:1\n\n"
                              "QQthread 2 2.0: 1 cycles:\n\t1 XXfunction (/lib/YYmodule)\n  ZZfile.c:1\n\n");
    struct buffer whole = inflated_data(draw("", text, 0));
    struct buffer reduced[] = {inflated_data(draw("--ignore=XX", text, 0)),
                               inflated_data(draw("--thread=app", text, 0)),
                               inflated_data(draw("--time=..0.5", text, 0)), inflated_data(draw("", text, 5))};
    static const char *const secrets[] = {"QQthread", "XXfunction", "YYmodule", "ZZfile"};
    for (size_t i = 0; i < COUNT_OF(reduced); i++) {
        for (size_t secret = 0; secret < COUNT_OF(secrets); secret++) {
            assert_true(slice_holds(buffer_slice(&whole), secrets[secret]));
            assert_false(slice_holds(buffer_slice(&reduced[i]), secrets[secret]));
        }
        buffer_free(&reduced[i]);
    }
    buffer_free(&whole);
}

static weight_t logged_weight(const struct profile *profile)
{
    weight_t sum = 0;
    VEC_EACH(sample, profile->log.samples)
        sum += sample->column == AFTER ? sample->digits : 0;
    return sum;
}

static void damaged_data_is_refused_or_still_adds_up(void **unused)
{
    uint64_t state = 1;
    struct buffer input = random_perf_text(&state), data = inflated_data(draw("", buffer_slice(&input), 0));
    size_t refusals = 0;
    for (size_t at = 0; at < data.size; at++) {
        char saved = data.data[at];
        data.data[at] = (char)(saved ^ (1 + random_below(&state, 255)));
        struct profile *profile = packed_read(buffer_slice(&data), PACKED_VERSION);
        refusals += !profile;
        assert_true(!profile || !profile->log.samples.count ||
                    logged_weight(profile) == tree_total(profile->tree, AFTER));
        profile_free(profile);
        data.data[at] = saved;
    }
    assert_true(refusals > data.size / 2);
    assert_null(packed_read(slice_first(buffer_slice(&data), data.size - 1), PACKED_VERSION));

    buffer_add(&data, SLICE("\x63\x03new")); /* a section of a later release */
    struct profile *profile = packed_read(buffer_slice(&data), PACKED_VERSION);
    assert_non_null(profile);
    assert_int_equal(profile->log.samples.count, 120);
    profile_free(profile);
    buffer_free(&input);
    buffer_free(&data);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_selection_reads_from_a_graph_as_from_its_input),
        cmocka_unit_test(whole_seconds_cut_exactly_in_a_long_recording),
        cmocka_unit_test(nothing_that_was_removed_stays_in_the_data),
        cmocka_unit_test(damaged_data_is_refused_or_still_adds_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
