#include "cli/command.h"

#include "cli/progress.h"
#include "collapse/formats/table.h"
#include "collapse/load.h"
#include "lib/option_parser.h"
#include "lib/read_specs.h"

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
    {"verbose", NULL, set_nothing, 0, "Accepted as in inferno, but does nothing: notes are printed anyway",
     .letter = 'v'},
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

/* Answers --help, --describe, --list-formats or --version. */
static void inform(struct command *command, const struct option_group *groups)
{
    struct output output;
    output_open(&output, NULL, &command->job.diag);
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
    output_commit(&output, &command->job.diag);
}

static bool check_comparison(struct command *command)
{
    const struct read_options *reading = &command->job.reading;
    struct diag *diag = &command->job.diag;
    if (reading->is_live)
        return diag_misuse(diag, "a comparison takes two profiles; record each with --keep first");
    if (reading->flame_chart)
        return diag_misuse(diag, "a flame chart cannot be a comparison");
    return command->inputs.count == 2 || diag_misuse(diag, "a comparison takes two profiles: BEFORE AFTER");
}

bool command_parse(struct command *command, char **argv)
{
    option_groups groups = {0};
    for (const struct option_group *own = command->own_options; own && own->title; own++)
        VEC_NEXT(groups) = *own;
    if (!command->has_few_options) {
        VEC_NEXT(groups) = (struct option_group){"Recording", record_option_specs, &command->recording};
        VEC_NEXT(groups) = (struct option_group){"Several inputs", input_option_specs, &command->job.reading};
        job_list_filter_options(&command->job, &groups);
        job_list_reading_options(&command->job, &groups);
    }
    VEC_NEXT(groups) = (struct option_group){"General", general_specs, command};
    VEC_NEXT(groups) = (struct option_group){0};
    const char *const *arguments = (const char *const *)argv + (argv[0] != NULL);
    bool go_on = options_parse(groups.items, arguments, &command->inputs, &command->job.diag);
    if (go_on && (command->help || command->version || command->list_formats)) {
        inform(command, groups.items);
        go_on = false;
    }
    free(groups.items);
    go_on = go_on && record_options_check(&command->recording, &command->inputs, &command->job.diag);
    command->live = (struct live){&command->recording, &command->inputs, &command->job.diag};
    command->job.reading.is_live = wants_recording(&command->recording);
    command->job.reading.prefers_wall = command->recording.wall;
    command->job.reading.is_attached = command->recording.attach != 0;
    return go_on && (!command->job.reading.diff || check_comparison(command));
}

bool command_default_input(struct command *command)
{
    if (command->inputs.count || command->job.reading.is_live)
        return true;
    VEC_NEXT(command->inputs) = "-";
    return !isatty(STDIN_FILENO) || diag_misuse(&command->job.diag, "name a profile or pipe one in; see --help");
}

bool command_check_not_output(struct command *command, const char *path)
{
    return !path || !command->output_path || !is_same_file(path, command->output_path) ||
           diag_misuse(&command->job.diag, "%s is an input, so it cannot be the output", command->output_path);
}

bool command_open_output(struct command *command, struct output *output)
{
    VEC_EACH(path, command->inputs)
        if (!command_check_not_output(command, *path))
            return false;
    if (!output_open(output, command->output_path, &command->job.diag))
        return false;
    if (!command->job.reading.is_live || live_prepare(&command->live, output))
        return true;
    output_abandon(output);
    return false;
}

static struct profile *load_inputs(struct command *command)
{
    struct progress progress = {0};
    if (!command->quiet)
        progress_start(&progress);
    struct profile *profile = load_profile(command->inputs.items, command->inputs.count, &command->job.reading,
                                           &progress.bytes, &command->job.diag);
    progress_stop(&progress);
    return profile;
}

struct profile *command_load(struct command *command, struct needs of_output)
{
    struct job *job = &command->job;
    job_settle_needs(job, of_output);
    return job_filter(job, job->reading.is_live ? live_load(&command->live, &job->reading) : load_inputs(command));
}

bool command_may_write(struct command *command, const struct profile *profile, const struct output *output)
{
    return !tree_is_empty(profile->tree) || !output_replaces_file(output) ||
           diag_misuse(&command->job.diag, "%s, so %s was not written", buffer_string(&command->job.why_empty),
                       output->name);
}

int command_end(struct command *command)
{
    live_end(&command->live);
    free(command->inputs.items);
    record_options_free(&command->recording);
    int status = diag_report(&command->job.diag, command->name, command->quiet);
    job_free(&command->job);
    return command->live.status ? command->live.status : status;
}
