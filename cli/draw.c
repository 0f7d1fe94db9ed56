#include "cli/draw.h"

#include "core/process.h"
#include "flamegraph/source_text.h"
#include "record/recorder.h"

#include <errno.h>
#include <unistd.h>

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

static enum form implied_form(const char *path, bool needs_file)
{
    if (is_standard_output(path))
        return !needs_file && isatty(STDOUT_FILENO) ? FORM_TEXT : FORM_SVG;
    return path_has_ending(path, ".html .htm") ? FORM_HTML : path_has_ending(path, ".txt") ? FORM_TEXT : FORM_SVG;
}

/* Chooses the form and the output file, where the options leave them open. */
static void choose_output(struct command *command, struct draw_options *options, bool opens_browser)
{
    bool needs_file = !command->output_path && (command->job.reading.is_live || opens_browser);
    if (!options->has_form)
        options->form = implied_form(command->output_path, needs_file);
    if (needs_file && options->form != FORM_TEXT)
        command->output_path = options->form == FORM_HTML ? "flamegraph.html" : "flamegraph.svg";
}

static bool check_call(struct command *command, const struct draw_options *options, bool opens_browser)
{
    if (options->form == FORM_TEXT && opens_browser)
        return diag_misuse(&command->job.diag, "--open is no use with a graph in text; use -o graph.svg");
    if (command->output_path && !refuse_other_images(command->output_path, &command->job.diag))
        return false;
    return command_default_input(command) && command_check_not_output(command, options->attributes_path) &&
           command_check_not_output(command, options->keep_palette ? PALETTE_MAP_PATH : NULL);
}

/* Fails, but first writes a picture of the reason, so that a page which embeds the output shows it. */
static void draw_nothing(struct job *job, const struct draw_options *options, struct output *output)
{
    if (options->form != FORM_TEXT)
        svg_write_message(options, buffer_string(&job->why_empty), &output->text);
    if (output_commit(output, &job->diag))
        diag_misuse(&job->diag, "%s", buffer_string(&job->why_empty));
}

static void draw_profile(struct command *command, struct drawing *drawing, struct profile *profile,
                         struct output *output)
{
    struct diag *diag = &command->job.diag;
    struct palette_map *palette = drawing->palette;
    if (!output_replaces_file(output)) /* an editor would show the colours' codes */
        drawing->text_colors = terminal_colors_wanted();
    if (drawing->options.with_source && !command->job.reading.is_live)
        drawing->recorded_at = source_text_recording_time(&command->inputs);
    if ((palette && !palette_map_lock(palette, diag)) || !drawing_begin(drawing, profile, output) ||
        (palette && !palette_map_write(palette, diag)))
        return;
    if (palette) /* so that other runs need not wait for whoever reads our output */
        palette_map_free(palette);
    drawing_finish(drawing, output);
    output_commit(output, diag);
}

/* Gives the profile, or NULL, for the caller to free after the drawing. */
static struct profile *load_and_draw(struct command *command, struct drawing *drawing)
{
    struct job *job = &command->job;
    struct output output;
    if (!command_open_output(command, &output))
        return NULL;
    bool is_file = output_replaces_file(&output);
    struct profile *profile = command_load(command, drawing_needs(drawing));
    bool may_write = profile && command_may_write(command, profile, &output);
    if (may_write && tree_is_empty(profile->tree))
        draw_nothing(job, &drawing->options, &output);
    else if (may_write)
        draw_profile(command, drawing, profile, &output);
    if (job->diag.status == EXIT_OK && job->reading.is_live && is_file)
        diag_note(&job->diag, "wrote %s", command->output_path);
    output_abandon(&output);
    return profile;
}

/* Starts a browser, and does not wait for it. */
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

void draw(struct command *command, struct drawing *drawing, bool opens_browser)
{
    struct draw_options *options = &drawing->options;
    struct diag *diag = &command->job.diag;
    struct buffer subject = {0};
    if (command->job.reading.is_live && !options->title) {
        subject = recorder_subject(&command->recording, &command->inputs);
        options->title = buffer_string(&subject);
    }
    choose_output(command, options, opens_browser);
    unsigned columns = terminal_columns(is_standard_output(command->output_path) ? STDOUT_FILENO : -1);
    struct palette_map palette = {0};
    drawing->palette = options->keep_palette ? &palette : NULL;
    struct profile *profile = NULL;
    if (check_call(command, options, opens_browser) && drawing_prepare(drawing, columns) &&
        (!drawing->palette || palette_map_read(&palette, PALETTE_MAP_PATH, diag)))
        profile = load_and_draw(command, drawing);
    palette_map_free(&palette);
    drawing->palette = NULL;
    if (diag->status == EXIT_OK && opens_browser)
        open_in_browser(command->output_path, diag);
    drawing_free(drawing);
    profile_free(profile);
    buffer_free(&subject);
}
