#include "flamegraph/draw.h"

#include "flamegraph/svg.h"

#include <unistd.h>

struct side_files {
    struct name_attributes attributes;
    struct palette_map palette;
};

static bool check_call(struct command *command, const struct draw_options *options,
                       const struct record_options *recording)
{
    if (!record_check(recording, &command->inputs, &command->diag))
        return false;
    if (!command->output_path && (wants_recording(recording) || recording->open))
        command->output_path = "flamegraph.svg";
    if (recording->keep && command->output_path && strcmp(recording->keep, command->output_path) == 0)
        return diag_misuse(&command->diag, "--keep and the graph need a file each");
    if (!command->output_path && isatty(STDOUT_FILENO))
        return diag_misuse(&command->diag, "an SVG is no use on a terminal; add -o graph.svg, or > graph.svg");
    return (wants_recording(recording) || command_default_input(command)) && command_spares(command, recording->keep) &&
           command_spares(command, options->attributes_path) &&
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
        svg_write_message(options, command->why_empty, &output->text);
        if (output_commit(output, diag))
            diag_misuse(diag, "%s", command->why_empty);
        return;
    }
    graph_shape(profile, options, diag);
    unsigned threads = threads_for(&command->reading, profile->tree->nodes.count > 20000);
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

static struct profile *obtain(struct command *command, const struct record_options *recording, int *status)
{
    if (!wants_recording(recording))
        return command_load(command);
    struct recorded recorded = {0};
    struct profile *profile = NULL;
    if (record_run(recording, &command->inputs, &recorded, &command->diag)) {
        command->inputs.count = 0;
        VEC_NEXT(command->inputs) = recorded.path.data;
        profile = command_load(command);
        *status = recorded.status;
    }
    record_discard(&recorded);
    return profile;
}

int draw(struct command *command, const struct draw_options *options, const struct record_options *recording)
{
    struct side_files files = {0};
    struct output output;
    int status = 0;
    if (check_call(command, options, recording) && read_side_files(&files, options, &command->diag) &&
        command_open_output(command, &output)) {
        struct profile *profile = obtain(command, recording, &status);
        if (profile && command_may_write(command, profile, &output))
            draw_profile(profile, options, &files, &output, command);
        output_abandon(&output);
        profile_free(profile);
    }
    if (command->diag.status == EXIT_OK && wants_recording(recording))
        diag_note(&command->diag, "wrote %s", command->output_path);
    if (command->diag.status == EXIT_OK && recording->open)
        open_in_browser(command->output_path, &command->diag);
    name_attributes_free(&files.attributes);
    palette_map_free(&files.palette);
    return status;
}
