/* One libFuzzer program for all parsers. FUZZ_TARGET names a format, or one of the other targets below. */
#include "cli/command.h"
#include "collapse/formats/table.h"
#include "collapse/tidy.h"
#include "export/folded.h"
#include "export/report_forms.h"
#include "flamegraph/label.h"
#include "flamegraph/svg.h"
#include "profile/packed.h"

#include <assert.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

static const char *target;
static int input_fd;
static char input_path[32];

int LLVMFuzzerInitialize(int *argc, char ***argv)
{
    const char *asked = getenv("FUZZ_TARGET");
    target = asked ? asked : "detection";
    setenv("PATH", "/nowhere", 1); /* so that perf script is never started */
    input_fd = memfd_create("input", 0);
    snprintf(input_path, sizeof input_path, "/dev/fd/%d", input_fd);
    return 0;
}

static void store(struct slice input)
{
    if (pwrite(input_fd, input.data, input.size, 0) < 0 || ftruncate(input_fd, (off_t)input.size) != 0)
        abort();
}

/* The input's size picks the options, so that every fixture is a seed as it is. */
static struct profile *load(size_t size, size_t block_size, struct needs needs)
{
    static char *const choices[][5] = {
        {NULL},
        {"--flamechart"},
        {"--all", "--tid", "--addrs", "--srcline", "--includeoffset"},
        {"--no-comm", "--samples", "--shorten-pkgs"},
        {"--context", "--label=handler"},
        {"--time=0.000001.."},
        {"--reverse", "--merge-recursion", "--normalize"},
    };
    char *argv[5 + COUNT_OF(*choices) + 1] = {"fuzz", "-q", "-n1", "--symfs=tests/fixtures/perf-data/root", input_path};
    memcpy((void *)(argv + 5), (const void *)choices[size % COUNT_OF(choices)], sizeof *choices);
    struct command command = {
        "fuzz", .job.reading = {format_named(slice_of(target)), .needs = needs, .block_size = block_size}};
    if (!command_parse(&command, argv))
        abort();
    struct profile *profile = command_load(&command, command.job.reading.needs);
    assert(!profile == (command.job.diag.status != EXIT_OK));
    diag_free(&command.job.diag);
    command_end(&command);
    return profile;
}

static bool add_to_hash(void *hash, struct slice bytes)
{
    *(uint64_t *)hash = hash_bytes(bytes, *(uint64_t *)hash);
    return true;
}

/* Frees the profile, and gives a hash of its folded text. */
static uint64_t fingerprint(struct profile *profile)
{
    if (!profile)
        return 0;
    uint64_t hash = 1;
    struct output output = {.callback = add_to_hash, .context = &hash};
    (profile->keeps_order ? folded_write_timeline : folded_write)(profile, &output);
    output_flush(&output);
    buffer_free(&output.text);
    profile_free(profile);
    return hash;
}

static void fuzz_format(struct slice input)
{
    const struct format *format = format_named(slice_of(target));
    uint64_t whole = fingerprint(load(input.size, 0, (struct needs){0}));
    if (format && format->starts_record && input.size % 2 &&
        fingerprint(load(input.size, 64 + input.size % 300, (struct needs){0})) != whole)
        abort(); /* where blocks end must never matter */
}

static void fuzz_drawing(struct slice input)
{
    struct profile *profile =
        load(input.size, 0, (struct needs){.details = true, .all_metrics = true, .timeline = true});
    if (profile && !tree_is_empty(profile->tree)) {
        struct draw_options options = default_draw_options;
        struct diag diag = {0};
        struct output output = {.callback = add_to_hash, .context = &(uint64_t){0}};
        options.palette = input.size % 18;
        options.minimum_width = (struct minimum_width){true, true, input.size % 5 ? 0 : 5};
        struct view view = view_of(profile);
        struct report report = {.profile = &view.profile};
        report_callers(&report, "a", 5);
        report_tree(&report, 0.01);
        report_write_text(&report, 60, &output.text);
        report_write_markdown(&report, 0, &output.text);
        report_write_json(&report, 0, &output.text);
        report_free(&report);
        view_free(&view);
        graph_apply_options(profile, &options, &diag);
        struct graph *graph = graph_new(profile, &options, &(struct name_attributes){0}, NULL, 1);
        struct svg svg;
        if (svg_begin(&svg, graph, &output, &diag))
            svg_finish(&svg, &output);
        svg_free(&svg);
        graph_free(graph);
        buffer_free(&output.text);
        diag_free(&diag);
    }
    profile_free(profile);
}

static void fuzz_packed(struct slice input)
{
    for (unsigned version = 1; version <= PACKED_VERSION; version++)
        profile_free(packed_read(input, version));
}

static void fuzz_names(struct slice input)
{
    struct buffer name = {0}, label = {0};
    while (input.size) {
        name.size = 0;
        tidy_symbol(&name, slice_take_line(&input), &(struct read_options){0});
        label_fit(&label, buffer_slice(&name), input.size % 40, false);
    }
    buffer_free(&name);
    buffer_free(&label);
}

static void fuzz_side_files(void)
{
    struct name_attributes attributes;
    struct palette_map map;
    struct diag diag = {0};
    name_attributes_read(&attributes, input_path, &diag);
    if (palette_map_read(&map, input_path, &diag))
        palette_map_color(&map, SLICE("main"), 0);
    name_attributes_free(&attributes);
    palette_map_free(&map);
    diag_free(&diag);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct slice input = {(const char *)data, size};
    store(input);
    if (strcmp(target, "packed") == 0)
        fuzz_packed(input);
    else if (strcmp(target, "names") == 0)
        fuzz_names(input);
    else if (strcmp(target, "side-files") == 0)
        fuzz_side_files();
    else if (strcmp(target, "drawing") == 0)
        fuzz_drawing(input);
    else
        fuzz_format(input);
    return 0;
}
