#include "cli/draw.h"

#include "core/process.h"
#include "flamegraph/source_text.h"
#include "flamegraph/svg.h"
#include "flamegraph/text_picture.h"
#include "record/recorder.h"

#include <errno.h>
#include <unistd.h>

struct side_files {
    struct name_attributes attributes;
    struct palette_map palette;
};

static bool refuse_other_images(const char *path, struct diag *diag)
{
    const char *format = path_has_ending(path, ".pdf")                                               ? "pdf"
                         : path_has_ending(path, ".eps")                                             ? "eps"
                         : path_has_ending(path, ".ps")                                              ? "ps"
                         : path_has_ending(path, ".png .jpg .jpeg .gif .webp .avif .bmp .tif .tiff") ? "png"
                                                                                                     : NULL;
    return !format || diag_misuse(diag,
                                  "cannot write %s: a graph is SVG, HTML or text. Use -o graph.svg, and then: "
                                  "rsvg-convert -f %s -o graph.%s graph.svg",
                                  path, format, format);
}

static bool is_standard_output(const char *path)
{
    return !path || strcmp(path, "-") == 0;
}

static enum form implied_form(const char *path, bool needs_file)
{
    if (is_standard_output(path))
        return !needs_file && isatty(STDOUT_FILENO) ? FORM_TEXT : FORM_SVG;
    return path_has_ending(path, ".html .htm") ? FORM_HTML : path_has_ending(path, ".txt") ? FORM_TEXT : FORM_SVG;
}

/* Settles the form, the file and the width. */
static void choose_output(struct command *command, struct draw_options *options, bool opens_browser)
{
    bool needs_file = !command->output_path && (command->reading.is_live || opens_browser);
    if (!options->has_form)
        options->form = implied_form(command->output_path, needs_file);
    if (options->form == FORM_TEXT) {
        int fd = is_standard_output(command->output_path) ? STDOUT_FILENO : -1;
        options->width = (options->has_width ? options->width : terminal_columns(fd)) + 2 * MARGIN;
        options->is_static = false; /* which would ask for frames that are narrower than a column */
    } else if (needs_file) {
        command->output_path = options->form == FORM_HTML ? "flamegraph.html" : "flamegraph.svg";
    }
}

static bool check_call(struct command *command, const struct draw_options *options, bool opens_browser)
{
    if (options->with_source && options->is_static)
        return diag_misuse(&command->diag, "--source needs the viewer, which --static leaves out");
    if (options->form == FORM_TEXT && (options->with_source || opens_browser))
        return diag_misuse(&command->diag, "%s is no use with a graph in text; use -o graph.svg",
                           opens_browser ? "--open" : "--source");
    if (command->output_path && !refuse_other_images(command->output_path, &command->diag))
        return false;
    return command_default_input(command) && command_spares(command, options->attributes_path) &&
           command_spares(command, options->keep_palette ? PALETTE_MAP_PATH : NULL);
}

static bool read_side_files(struct side_files *files, const struct draw_options *options, struct diag *diag)
{
    return (!options->attributes_path || name_attributes_read(&files->attributes, options->attributes_path, diag)) &&
           (!options->keep_palette || palette_map_read(&files->palette, PALETTE_MAP_PATH, diag));
}

/* Nothing is written unless the palette was saved. */
static bool write_graph(const struct graph *graph, struct palette_map *palette, struct output *output,
                        struct diag *diag)
{
    struct svg svg = {0};
    bool is_text = graph->options->form == FORM_TEXT;
    bool ok = (is_text || svg_begin(&svg, graph, output, diag)) && palette_map_write(palette, diag);
    /* Other runs need not wait for whoever reads our output. */
    palette_map_free(palette);
    if (ok && is_text) /* an editor would show the colours' codes */
        text_picture_write(graph, output_replaces_file(output) ? COLORS_NONE : terminal_colors_wanted(), &output->text);
    else if (ok)
        svg_finish(&svg, output);
    svg_free(&svg);
    return ok;
}

static void draw_profile(struct profile *profile, const struct draw_options *options, struct side_files *files,
                         struct output *output, struct command *command)
{
    struct diag *diag = &command->diag;
    if (tree_is_empty(profile->tree)) {
        if (options->form != FORM_TEXT)
            svg_write_message(options, buffer_string(&command->why_empty), &output->text);
        if (output_commit(output, diag))
            diag_misuse(diag, "%s", buffer_string(&command->why_empty));
        return;
    }
    graph_apply_options(profile, options, diag);
    if (options->with_source)
        source_text_attach(profile, command->reading.is_live ? 0 : source_text_recording_time(&command->inputs), diag);
    output->threads = command_threads_for(command, profile);
    if (options->keep_palette && !palette_map_lock(&files->palette, diag))
        return;
    struct graph *graph = graph_new(profile, options, &files->attributes,
                                    options->keep_palette ? &files->palette : NULL, output->threads);
    if (write_graph(graph, &files->palette, output, diag))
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
    choose_output(command, &titled, opens_browser);
    bool has_data = !titled.is_static && titled.form != FORM_TEXT;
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
