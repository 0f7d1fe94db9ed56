#include "cli/command.h"

#include "cli/option_parser.h"
#include "cli/progress.h"
#include "cli/read_specs.h"
#include "collapse/formats/table.h"
#include "collapse/load.h"
#include "profile/scaling.h"
#include "profile/transform.h"

#include <unistd.h>

#define FIELD(name) offsetof(struct command, name)

static bool set_description(const struct option_spec *spec, const char *value, void *field, struct buffer *allowed)
{
    struct command *command = field;
    command->help = true;
    return set_choice(spec, value, &command->description, allowed);
}

static const struct option_spec general_specs[] = {
    {"output", "FILE", set_text, FIELD(output_path), "Write to this file, which is replaced only on success",
     .letter = 'o'},
    {"quiet", NULL, set_flag, FIELD(quiet), "Print no notes and no progress", .letter = 'q'},
    {"verbose", NULL, set_nothing, 0, "Accepted for inferno's sake: notes are printed anyway", .letter = 'v'},
    {"list-formats", NULL, set_flag, FIELD(list_formats), "Show the formats that can be read"},
    {"help", NULL, set_flag, FIELD(help), "Show this help", .letter = 'h', .classic = true},
    {"describe", "FORM", set_description, 0, "Print the options for a manual or a shell's completion",
     .choices = description_names},
    {"version", NULL, set_flag, FIELD(version), "Show the version and what was built in", .letter = 'V'},
    {0},
};

static void describe_version(const struct command *command, struct buffer *out)
{
    buffer_printf(out, "%s (Flashover) %s\nBuilt with: expat, yajl, zlib, zstd, liblzma, xxHash", command->name,
                  FLASHOVER_VERSION);
#ifdef HAVE_LIBIBERTY
    buffer_add_text(out, ", libiberty (LGPL)");
#endif
#ifdef HAVE_ELFUTILS
    buffer_add_text(out, ", elfutils");
#endif
    buffer_add_byte(out, '\n');
}

static void inform(struct command *command, const struct option_group *groups)
{
    struct output output;
    output_open(&output, NULL, &command->diag);
    if (command->help) {
        describe(&(struct program){command->name, command->usage, command->summary, groups}, command->description,
                 &output.text);
    } else if (command->list_formats) {
        for (const struct format *const *format = formats; *format; format++)
            if (!(*format)->refusal)
                buffer_printf(&output.text, "%-21s %s\n", (*format)->name, (*format)->summary);
    } else {
        describe_version(command, &output.text);
    }
    output_commit(&output, &command->diag);
}

bool command_parse(struct command *command, char **argv)
{
    VEC(struct option_group) groups = {0};
    for (const struct option_group *own = command->own_options; own && own->title; own++)
        VEC_NEXT(groups) = *own;
    if (!command->is_plain) {
        VEC_NEXT(groups) = (struct option_group){"Recording", record_option_specs, &command->recording};
        VEC_NEXT(groups) = (struct option_group){"Reading", read_option_specs, &command->reading};
        VEC_NEXT(groups) = (struct option_group){"Filters", filter_option_specs, &command->filters};
        for (const struct format *const *entry = formats; *entry; entry++) {
            const struct family *family = format_starts_family(entry) ? (*entry)->family : NULL;
            if (family && family->specs)
                VEC_NEXT(groups) = (struct option_group){family->title, family->specs,
                                                         family_option_target(&command->reading, family)};
            if (family && family->aliases)
                VEC_NEXT(groups) = (struct option_group){family->title, family->aliases, &command->reading};
        }
    }
    VEC_NEXT(groups) = (struct option_group){"General", general_specs, command};
    VEC_NEXT(groups) = (struct option_group){0};
    bool go_on = options_parse(groups.items, argv + (argv[0] != NULL), &command->inputs, &command->diag);
    if (go_on && (command->help || command->version || command->list_formats)) {
        inform(command, groups.items);
        go_on = false;
    }
    free(groups.items);
    go_on = go_on && record_options_check(&command->recording, &command->inputs, &command->diag);
    command->live = (struct live){&command->recording, &command->inputs, &command->diag};
    command->reading.is_live = wants_recording(&command->recording);
    command->reading.prefers_wall = command->recording.wall;
    command->reading.is_attached = command->recording.attach != 0;
    if (go_on && command->reading.diff && command->reading.is_live)
        return diag_misuse(&command->diag, "a comparison takes two profiles; record each with --keep first");
    if (go_on && command->reading.diff && command->reading.flame_chart)
        return diag_misuse(&command->diag, "a flame chart cannot be a comparison");
    if (go_on && command->reading.diff && command->inputs.count != 2)
        return diag_misuse(&command->diag, "a comparison takes two profiles: BEFORE AFTER");
    return go_on;
}

bool command_default_input(struct command *command)
{
    if (command->inputs.count || command->reading.is_live)
        return true;
    VEC_NEXT(command->inputs) = "-";
    return !isatty(STDIN_FILENO) || diag_misuse(&command->diag, "name a profile or pipe one in; see --help");
}

bool command_spares(struct command *command, const char *path)
{
    return !path || !command->output_path || !is_same_file(path, command->output_path) ||
           diag_misuse(&command->diag, "%s is an input, so it cannot be the output", command->output_path);
}

bool command_open_output(struct command *command, struct output *output)
{
    VEC_EACH(path, command->inputs)
        if (!command_spares(command, *path))
            return false;
    if (!output_open(output, command->output_path, &command->diag))
        return false;
    if (!command->reading.is_live || live_prepare(&command->live, output))
        return true;
    output_abandon(output);
    return false;
}

static struct profile *load_inputs(struct command *command)
{
    struct progress progress = {0};
    if (!command->quiet)
        progress_start(&progress);
    struct profile *profile =
        load_profile(command->inputs.items, command->inputs.count, &command->reading, &progress.bytes, &command->diag);
    progress_stop(&progress);
    return profile;
}

/* The program has said what its output needs, and the filters may need more. */
static void settle_needs(struct command *command)
{
    struct read_options *reading = &command->reading;
    enum grouping *grouping = &command->filters.grouping;
    if (*grouping == GROUP_BY_FUNCTION && (reading->srcline || reading->context))
        *grouping = GROUP_BY_LINE;
    reading->needs.details |= *grouping != GROUP_BY_FUNCTION;
    reading->needs.caller_lines |= *grouping == GROUP_BY_LINE || *grouping == GROUP_BY_FILE;
    reading->needs.timeline &= !reading->diff;
    reading->needs.all_metrics &= !reading->flame_chart || reading->needs.timeline;
}

static void explain_emptiness(struct command *command, const struct profile *profile)
{
    struct buffer *why = &command->why_empty;
    if (!tree_is_empty(profile->tree)) {
        buffer_add_text(why, "the filters leave no samples");
    } else if (command->reading.time.is_set && profile->log.has_times) {
        buffer_printf(why, "--time%s no samples; the recording covers 0..",
                      command->reading.thread_patterns.count ? " and --thread select" : " selects");
        decimal_print(why, (struct decimal){profile->log.duration_ns / 1000000 + 1, 3});
    } else if (command->reading.thread_patterns.count && profile->threads.count > 1) {
        buffer_add_text(why, "--thread selects no samples; --info lists the threads");
    } else {
        buffer_add_text(why, "there are no samples");
    }
}

static bool check_grouping(struct command *command, const struct profile *profile)
{
    enum grouping grouping = command->filters.grouping;
    if (tree_is_empty(profile->tree) || grouping_is_possible(profile, grouping))
        return true;
    if (grouping != GROUP_BY_LINE)
        return diag_misuse(&command->diag, "no frame has a %s to group by", grouping_names[grouping]);
    diag_note(&command->diag, "no frame has a source line, so frames stand for functions");
    return true;
}

/* Folded text has no place to say this itself. */
static void note_scaling(struct command *command, const struct profile *profile)
{
    if (!metric_is_scaled(profile_shown_metric(profile)))
        return;
    struct buffer note = {0};
    scaling_describe(&note, profile, profile_shown_metric(profile), PLAIN_AMOUNTS);
    diag_note(&command->diag, "%s", buffer_string(&note));
    buffer_free(&note);
}

struct profile *command_load(struct command *command)
{
    bool output_has_details = command->reading.needs.details;
    settle_needs(command);
    struct profile *profile =
        command->reading.is_live ? live_load(&command->live, &command->reading) : load_inputs(command);
    if (!profile || !check_grouping(command, profile)) {
        profile_free(profile);
        return NULL;
    }
    if (command->filters.normalize && !profile->differential)
        diag_note(&command->diag, "--normalize has no effect, since this is no differential");
    explain_emptiness(command, profile);
    filter_apply(profile, &command->filters);
    note_scaling(command, profile);
    if (!output_has_details)
        transform_forget_details(profile);
    return profile;
}

unsigned command_threads_for(const struct command *command, const struct profile *profile)
{
    return workers_for(&command->reading, profile->tree->nodes.count > 20000);
}

bool command_may_write(struct command *command, const struct profile *profile, const struct output *output)
{
    return !tree_is_empty(profile->tree) || !output_replaces_file(output) ||
           diag_misuse(&command->diag, "%s, so %s was not written", buffer_string(&command->why_empty), output->name);
}

int command_end(struct command *command)
{
    live_end(&command->live);
    free(command->inputs.items);
    buffer_free(&command->why_empty);
    record_options_free(&command->recording);
    read_options_free(&command->reading);
    filter_options_free(&command->filters);
    int status = diag_report(&command->diag, command->name, command->quiet);
    return command->live.status ? command->live.status : status;
}
