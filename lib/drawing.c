#include "lib/drawing.h"

#include "flamegraph/source_text.h"
#include "flamegraph/text_picture.h"

void drawing_init(struct drawing *drawing, struct job *job)
{
    *drawing = (struct drawing){job, default_draw_options};
}

void drawing_list_options(struct drawing *drawing, option_groups *groups)
{
    VEC_NEXT(*groups) = (struct option_group){"The graph", graph_option_specs, &drawing->options};
    VEC_NEXT(*groups) = (struct option_group){"Text", text_option_specs, &drawing->options};
    VEC_NEXT(*groups) = (struct option_group){"Colours", color_option_specs, &drawing->options};
}

bool drawing_prepare(struct drawing *drawing, unsigned columns)
{
    struct draw_options *options = &drawing->options;
    struct diag *diag = &drawing->job->diag;
    if (options->form == FORM_TEXT) {
        options->width = (options->has_width ? options->width : columns) + 2 * MARGIN;
        options->is_static = false; /* --static would keep frames that are narrower than a column */
    }
    if (options->with_source && options->is_static)
        return diag_misuse(diag, "--source needs the viewer, which --static leaves out");
    if (options->with_source && options->form == FORM_TEXT)
        return diag_misuse(diag, "--source is no use with a graph in text; use -o graph.svg");
    return !options->attributes_path || name_attributes_read(&drawing->attributes, options->attributes_path, diag);
}

struct needs drawing_needs(const struct drawing *drawing)
{
    const struct draw_options *options = &drawing->options;
    bool has_viewer = !options->is_static && options->form != FORM_TEXT;
    bool needs_times = (has_viewer || drawing->job->reading.flame_chart) && !options->no_timeline;
    return (struct needs){.details = has_viewer, .all_metrics = has_viewer, .timeline = needs_times};
}

bool drawing_begin(struct drawing *drawing, struct profile *profile, struct output *output)
{
    struct draw_options *options = &drawing->options;
    struct job *job = drawing->job;
    options->is_timed_chart = job->reading.flame_chart && !profile->keeps_order;
    graph_apply_options(profile, options, &job->diag);
    if (options->with_source)
        source_text_attach(profile, drawing->recorded_at, &job->diag);
    output->threads = job_threads_for(job, profile);
    drawing->graph = graph_new(profile, options, &drawing->attributes, drawing->palette, output->threads);
    return options->form == FORM_TEXT || svg_begin(&drawing->svg, drawing->graph, output, &job->diag);
}

void drawing_finish(struct drawing *drawing, struct output *output)
{
    if (drawing->options.form == FORM_TEXT)
        text_picture_write(drawing->graph, drawing->text_colors, &output->text);
    else
        svg_finish(&drawing->svg, output);
}

void drawing_free(struct drawing *drawing)
{
    svg_free(&drawing->svg);
    graph_free(drawing->graph);
    name_attributes_free(&drawing->attributes);
}
