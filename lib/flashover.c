/* The public functions. Each parses its options into a job, and runs it as a command would. */
#include "lib/flashover.h"

#include "collapse/io/open.h"
#include "collapse/load.h"
#include "core/utf8.h"
#include "export/line_order.h"
#include "lib/drawing.h"
#include "lib/folding.h"
#include "lib/holdings.h"
#include "lib/option_parser.h"

#include <locale.h>

_Static_assert(FO_FAILED == (int)EXIT_FAILED && FO_MISUSED == (int)EXIT_MISUSED &&
                   FO_REGRESSED == (int)EXIT_REGRESSED && FO_NO_TIME == NO_TIME,
               "the public constants must equal the internal ones");

struct fo_profile {
    struct holdings holdings;
    struct buffer error; /* of the last call, like the notes */
    VEC(struct buffer) notes;
};

/* The state of one call that takes options. The calling thread uses the C locale until the call ends, except in
 * callbacks, so that numbers and patterns mean the same in every program. */
struct call {
    fo_profile *profile;
    struct job job;
    option_groups groups;
    locale_t own_locale, callers_locale;
    fo_writer *write;
    void *context;
};

const char *fo_version(void)
{
    return FLASHOVER_VERSION;
}

fo_profile *fo_new(void)
{
    fo_profile *profile = NEW(fo_profile);
    holdings_init(&profile->holdings);
    return profile;
}

/* A message may quote an input, and callers will print it, so control characters are escaped. */
static void keep_message(struct buffer *kept, struct slice text)
{
    kept->size = 0;
    utf8_add_printable(kept, text);
    buffer_string(kept);
}

/* Keeps the error and the notes for fo_error() and fo_note(), frees the diag, and returns its status. */
static fo_status conclude(fo_profile *profile, struct diag *diag)
{
    VEC_EACH(note, profile->notes)
        buffer_free(note);
    profile->notes.count = 0;
    VEC_EXTEND(profile->notes, diag->notes.count);
    for (size_t i = 0; i < diag->notes.count; i++)
        keep_message(&profile->notes.items[i], slice_of(diag->notes.items[i]));
    keep_message(&profile->error, buffer_slice(&diag->error));
    fo_status status = (fo_status)diag->status;
    diag_free(diag);
    return status;
}

void fo_free(fo_profile *profile)
{
    if (!profile)
        return;
    conclude(profile, &(struct diag){0});
    holdings_free(&profile->holdings);
    buffer_free(&profile->error);
    free(profile->notes.items);
    free(profile);
}

const char *fo_error(const fo_profile *profile)
{
    return buffer_slice(&profile->error).data;
}

const char *fo_note(const fo_profile *profile, size_t index)
{
    return index < profile->notes.count ? profile->notes.items[index].data : NULL;
}

static fo_status refuse_null(fo_profile *profile, const char *argument)
{
    struct diag diag = {0};
    diag_misuse(&diag, "%s is NULL", argument);
    return conclude(profile, &diag);
}

fo_status fo_set_metric(fo_profile *profile, const char *name, const char *unit)
{
    struct diag diag = {0};
    if (name && *name)
        builder_set_metric(profile->holdings.added, slice_of(name), slice_of(unit ? unit : ""));
    else
        diag_misuse(&diag, "a metric needs a name");
    return conclude(profile, &diag);
}

static bool check_stack(const fo_profile *profile, const char *const *frames, size_t depth, struct diag *diag)
{
    for (size_t i = 0; i < depth; i++)
        if (!frames || !frames[i])
            return diag_misuse(diag, "frame %zu of the stack is NULL", i);
    return !holdings_are_comparison(&profile->holdings) || diag_misuse(diag, "a comparison cannot take more stacks");
}

fo_status fo_add_stack(fo_profile *profile, const char *const *frames, size_t depth, uint64_t weight, uint64_t time_ns,
                       const char *thread)
{
    struct diag diag = {0};
    struct given_stack stack = {frames, depth, weight, time_ns, slice_of(thread ? thread : "")};
    if (check_stack(profile, frames, depth, &diag))
        builder_add(profile->holdings.added, &stack, &diag);
    return conclude(profile, &diag);
}

static void call_begin(struct call *call, fo_profile *profile)
{
    *call = (struct call){profile, .job.reading = {.workers = 1, .is_embedded = true}};
    call->own_locale = allocated(newlocale(LC_ALL_MASK, "C", (locale_t)0));
    call->callers_locale = uselocale(call->own_locale);
    job_list_filter_options(&call->job, &call->groups);
}

static bool call_parse(struct call *call, const char *const *options)
{
    string_list operands = {0};
    VEC_NEXT(call->groups) = (struct option_group){0};
    bool ok = !options || options_parse(call->groups.items, options, &operands, &call->job.diag);
    if (ok && operands.count)
        ok = diag_misuse(&call->job.diag, "'%s' is not an option", operands.items[0]);
    free((void *)operands.items);
    return ok;
}

/* Returns a new, filtered profile of all that is held, which the caller owns, or NULL on failure. */
static struct profile *call_load(struct call *call, struct needs needs)
{
    job_settle_needs(&call->job, needs);
    return job_filter(&call->job, holdings_load(&call->profile->holdings, &call->job.reading, &call->job.diag));
}

static fo_status call_end(struct call *call)
{
    fo_status status = conclude(call->profile, &call->job.diag);
    job_free(&call->job);
    free(call->groups.items);
    uselocale(call->callers_locale);
    freelocale(call->own_locale);
    return status;
}

/* Reads the file if there is a path, and otherwise the bytes. */
static fo_status read_input(fo_profile *profile, const char *path, struct slice bytes, const char *const *options)
{
    struct call call;
    struct job *job = &call.job;
    call_begin(&call, profile);
    job_list_reading_options(job, &call.groups);
    if (!call_parse(&call, options))
        return call_end(&call);
    job_settle_needs(job, keep_everything.needs);
    struct profile *part = path ? load_profile(&path, 1, &job->reading, NULL, &job->diag)
                                : load_source(source_of_bytes(bytes, "the buffer"), &job->reading, &job->diag);
    part = job_filter(job, part);
    if (part && tree_is_empty(part->tree))
        diag_note(&job->diag, "%s", buffer_string(&job->why_empty));
    if (part)
        holdings_add(&profile->holdings, part, &job->diag);
    return call_end(&call);
}

fo_status fo_read_file(fo_profile *profile, const char *path, const char *const *options)
{
    if (!path)
        return refuse_null(profile, "the path");
    return read_input(profile, path, SLICE(""), options);
}

fo_status fo_read_buffer(fo_profile *profile, const void *bytes, size_t size, const char *const *options)
{
    if (!bytes && size)
        return refuse_null(profile, "the buffer");
    return read_input(profile, NULL, (struct slice){bytes, size}, options);
}

fo_status fo_filter(fo_profile *profile, const char *const *options)
{
    struct call call;
    call_begin(&call, profile);
    struct profile *filtered = call_parse(&call, options) ? call_load(&call, keep_everything.needs) : NULL;
    if (filtered && tree_is_empty(filtered->tree))
        diag_misuse(&call.job.diag, "%s, so the profile was not changed", buffer_string(&call.job.why_empty));
    if (call.job.diag.status == EXIT_OK)
        holdings_replace(&profile->holdings, filtered);
    else
        profile_free(filtered);
    return call_end(&call);
}

fo_status fo_compare(fo_profile *profile, fo_profile *before)
{
    if (!before)
        return refuse_null(profile, "the earlier profile");
    struct call call;
    struct job *job = &call.job;
    call_begin(&call, profile);
    if (holdings_are_comparison(&profile->holdings) || holdings_are_comparison(&before->holdings)) {
        diag_misuse(&job->diag, "one of the profiles is a comparison already");
        return call_end(&call);
    }
    job_settle_needs(job, (struct needs){.details = true, .all_metrics = true});
    struct profile *sides[] = {holdings_load(&before->holdings, &job->reading, &job->diag),
                               holdings_load(&profile->holdings, &job->reading, &job->diag)};
    job->reading.diff = true;
    struct profile *comparison =
        sides[0] && sides[1] ? load_held((const struct profile *const *)sides, 2, &job->reading, &job->diag) : NULL;
    if (comparison)
        holdings_replace(&profile->holdings, comparison);
    profile_free(sides[0]);
    profile_free(sides[1]);
    return call_end(&call);
}

static bool visit_stacks(const struct profile *profile, fo_visitor *visit, void *context)
{
    const struct tree *tree = profile->tree;
    node_list leaves = line_order(profile, 1);
    struct tree_path path = {0};
    string_list frames = {0};
    bool goes_on = true;
    for (size_t i = 0; goes_on && i < leaves.count; i++) {
        tree_path_move(&path, tree, leaves.items[i]);
        for (frames.count = path.shared; frames.count < path.nodes.count;) {
            const char *name = profile_node_name(profile, path.nodes.items[frames.count]).data;
            VEC_NEXT(frames) = name;
        }
        double after = decimal_to_double(tree_decimal(tree, tree_self(tree, leaves.items[i], AFTER)));
        double before = decimal_to_double(tree_decimal(tree, tree_self(tree, leaves.items[i], BEFORE)));
        goes_on = visit(context, frames.items, frames.count, after, before) == 0;
    }
    free((void *)frames.items);
    tree_path_free(&path);
    free(leaves.items);
    return goes_on;
}

#define STOPPED_MESSAGE "the callback stopped the call"

fo_status fo_walk(fo_profile *profile, const char *const *options, fo_visitor *visit, void *context)
{
    if (!visit)
        return refuse_null(profile, "the callback");
    struct call call;
    call_begin(&call, profile);
    struct profile *walked = call_parse(&call, options) ? call_load(&call, (struct needs){0}) : NULL;
    uselocale(call.callers_locale);
    if (walked && !visit_stacks(walked, visit, context))
        diag_fail(&call.job.diag, STOPPED_MESSAGE);
    profile_free(walked);
    return call_end(&call);
}

static bool pass_to_writer(void *context, struct slice bytes)
{
    struct call *call = context;
    uselocale(call->callers_locale);
    bool goes_on = call->write(call->context, bytes.data, bytes.size) == 0;
    uselocale(call->own_locale);
    return goes_on;
}

static struct output open_output(struct call *call, fo_writer *write, void *context)
{
    call->write = write;
    call->context = context;
    return (struct output){.fd = -1, .callback = pass_to_writer, .context = call};
}

static void close_output(struct call *call, struct output *output, bool has_succeeded)
{
    if (has_succeeded)
        output_flush(output);
    if (output->write_error)
        diag_fail(&call->job.diag, STOPPED_MESSAGE);
    buffer_free(&output->text);
}

fo_status fo_write(fo_profile *profile, const char *const *options, fo_writer *write, void *context)
{
    if (!write)
        return refuse_null(profile, "the callback");
    struct call call;
    struct fold_options folding = {0};
    call_begin(&call, profile);
    VEC_NEXT(call.groups) = (struct option_group){"Output", fold_option_specs, &folding};
    if (!call_parse(&call, options))
        return call_end(&call);
    const struct writer *writer = folding_writer(&folding, NULL);
    if (!folding_check(&folding, writer, holdings_are_comparison(&profile->holdings), &call.job.diag))
        return call_end(&call);
    struct profile *written = call_load(&call, folding_needs(&folding, writer));
    struct output output = open_output(&call, write, context);
    close_output(&call, &output, written && folding_write(&call.job, written, &folding, writer, &output));
    profile_free(written);
    return call_end(&call);
}

static bool prepare_drawing(struct call *call, struct drawing *drawing, const char *const *options)
{
    enum { TEXT_COLUMNS = 80 };
    drawing_list_options(drawing, &call->groups);
    if (!call_parse(call, options))
        return false;
    if (drawing->options.keep_palette)
        return diag_misuse(&call->job.diag, "--cp would write a file, which the library does not do");
    return drawing_prepare(drawing, TEXT_COLUMNS);
}

fo_status fo_draw(fo_profile *profile, const char *const *options, fo_writer *write, void *context)
{
    if (!write)
        return refuse_null(profile, "the callback");
    struct call call;
    struct drawing drawing;
    call_begin(&call, profile);
    drawing_init(&drawing, &call.job);
    struct profile *drawn =
        prepare_drawing(&call, &drawing, options) ? call_load(&call, drawing_needs(&drawing)) : NULL;
    if (drawn && tree_is_empty(drawn->tree))
        diag_misuse(&call.job.diag, "%s", buffer_string(&call.job.why_empty));
    struct output output = open_output(&call, write, context);
    bool has_begun = drawn && call.job.diag.status == EXIT_OK && drawing_begin(&drawing, drawn, &output);
    if (has_begun)
        drawing_finish(&drawing, &output);
    close_output(&call, &output, has_begun);
    drawing_free(&drawing);
    profile_free(drawn);
    return call_end(&call);
}
