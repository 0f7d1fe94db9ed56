#include "cli/draw.h"

#include "core/process.h"
#include "flamegraph/source_text.h"
#include "flamegraph/svg.h"
#include "record/recorder.h"

#include <errno.h>
#include <unistd.h>

struct side_files {
    struct name_attributes attributes;
    struct palette_map palette;
};

static bool check_call(struct command *command, const struct draw_options *options, bool opens_browser)
{
    if (options->with_source && options->is_static)
        return diag_misuse(&command->diag, "--source needs the viewer, which --static leaves out");
    if (!command->output_path && (command->reading.is_live || opens_browser))
        command->output_path = "flamegraph.svg";
    if (!command->output_path && isatty(STDOUT_FILENO))
        return diag_misuse(&command->diag, "an SVG is no use on a terminal; add -o graph.svg, or > graph.svg");
    return command_default_input(command) && command_spares(command, options->attributes_path) &&
           command_spares(command, options->keep_palette ? PALETTE_MAP_PATH : NULL);
}

static bool read_side_files(struct side_files *files, const struct draw_options *options, struct diag *diag)
{
    return (!options->attributes_path || name_attributes_read(&files->attributes, options->attributes_path, diag)) &&
           (!options->keep_palette || palette_map_read(&files->palette, PALETTE_MAP_PATH, diag));
}

static void draw_profile(struct profile *profile, const struct draw_options *options, struct side_files *files,
                         struct output *output, struct command *command)
{
    struct diag *diag = &command->diag;
    if (tree_is_empty(profile->tree)) {
        svg_write_message(options, buffer_string(&command->why_empty), &output->text);
        if (output_commit(output, diag))
            diag_misuse(diag, "%s", buffer_string(&command->why_empty));
        return;
    }
    graph_apply_options(profile, options, diag);
    if (options->with_source)
        source_text_attach(profile, command->reading.is_live ? 0 : source_text_recording_time(&command->inputs), diag);
    unsigned threads = workers_for(&command->reading, profile->tree->nodes.count > 20000);
    if (options->keep_palette && !palette_map_lock(&files->palette, diag))
        return;
    struct graph *graph =
        graph_new(profile, options, &files->attributes, options->keep_palette ? &files->palette : NULL, threads);
    bool ok = svg_write(graph, threads, &output->text, diag) && palette_map_write(&files->palette, diag);
    /* Other runs need not wait for whoever reads our output. */
    palette_map_free(&files->palette);
    if (ok)
        output_commit(output, diag);
    graph_free(graph);
}

/* Does not wait for the browser. */
static void open_in_browser(const char *path, struct diag *diag)
{
    char *absolute = realpath(path, NULL); /* so that it cannot pass for an option or a URL */
    const char *words[] = {process_can_run("xdg-open") ? "xdg-open" : "open", absolute};
    pid_t opener;
    int error = absolute ? process_start(&(string_list){words, COUNT_OF(words)}, -1, &opener) : errno;
    if (error)
        diag_note(diag, "cannot open %s with xdg-open: %s", path, strerror(error));
    free(absolute);
}

void draw(struct command *command, const struct draw_options *options, bool opens_browser)
{
    struct draw_options titled = *options;
    struct buffer subject = {0};
    if (command->reading.is_live && !titled.title) {
        subject = recorder_subject(&command->recording, &command->inputs);
        titled.title = buffer_string(&subject);
    }
    bool has_data = !options->is_static;
    bool needs_times = (has_data || command->reading.flame_chart) && !options->no_timeline;
    command->reading.needs = (struct needs){.details = has_data, .all_metrics = has_data, .timeline = needs_times};
    struct side_files files = {0};
    struct output output;
    if (check_call(command, &titled, opens_browser) && read_side_files(&files, &titled, &command->diag) &&
        command_open_output(command, &output)) {
        bool is_file = output_replaces_file(&output);
        struct profile *profile = command_load(command);
        titled.is_timed_chart = profile && command->reading.flame_chart && !profile->keeps_order;
        if (profile && command_may_write(command, profile, &output))
            draw_profile(profile, &titled, &files, &output, command);
        if (command->diag.status == EXIT_OK && command->reading.is_live && is_file)
            diag_note(&command->diag, "wrote %s", command->output_path);
        output_abandon(&output);
        profile_free(profile);
    }
    if (command->diag.status == EXIT_OK && opens_browser)
        open_in_browser(command->output_path, &command->diag);
    name_attributes_free(&files.attributes);
    palette_map_free(&files.palette);
    buffer_free(&subject);
}
