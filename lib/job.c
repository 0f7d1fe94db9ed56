#include "lib/job.h"

#include "collapse/formats/table.h"
#include "lib/read_specs.h"
#include "profile/scaling.h"
#include "profile/transform.h"
#include "profile/units.h"

void job_list_filter_options(struct job *job, option_groups *groups)
{
    VEC_NEXT(*groups) = (struct option_group){"Choosing samples", selection_option_specs, &job->reading};
    VEC_NEXT(*groups) = (struct option_group){"Filters", filter_option_specs, &job->filters};
}

void job_list_reading_options(struct job *job, option_groups *groups)
{
    VEC_NEXT(*groups) = (struct option_group){"Reading", read_option_specs, &job->reading};
    for (const struct format *const *entry = formats; *entry; entry++) {
        const struct family *family = format_starts_family(entry) ? (*entry)->family : NULL;
        if (family && family->specs)
            VEC_NEXT(*groups) =
                (struct option_group){family->title, family->specs, family_option_target(&job->reading, family)};
        if (family && family->aliases)
            VEC_NEXT(*groups) = (struct option_group){family->title, family->aliases, &job->reading};
    }
}

void job_settle_needs(struct job *job, struct needs of_output)
{
    struct read_options *reading = &job->reading;
    reading->needs = of_output;
    job->output_has_details = of_output.details;
    enum grouping *grouping = &job->filters.grouping;
    if (*grouping == GROUP_BY_FUNCTION && (reading->srcline || reading->context))
        *grouping = GROUP_BY_LINE;
    reading->needs.details |= *grouping != GROUP_BY_FUNCTION;
    reading->needs.caller_lines |= *grouping == GROUP_BY_LINE || *grouping == GROUP_BY_FILE;
    reading->needs.timeline &= !reading->diff;
    reading->needs.all_metrics &= !reading->flame_chart || reading->needs.timeline;
}

static void explain_emptiness(struct job *job, const struct profile *profile)
{
    struct buffer *why = &job->why_empty;
    if (!tree_is_empty(profile->tree)) {
        buffer_add_text(why, "the filters leave no samples");
    } else if (job->reading.time.is_set && profile->log.has_times) {
        buffer_printf(why, "--time%s no samples; the recording covers 0..",
                      job->reading.thread_patterns.count ? " and --thread select" : " selects");
        decimal_print(why, (struct decimal){profile->log.duration_ns / MILLISECOND_NS + 1, 3});
    } else if (job->reading.thread_patterns.count && profile->threads.count > 1) {
        buffer_add_text(why, "--thread selects no samples; --info lists the threads");
    } else {
        buffer_add_text(why, "there are no samples");
    }
}

static bool check_grouping(struct job *job, const struct profile *profile)
{
    enum grouping grouping = job->filters.grouping;
    if (tree_is_empty(profile->tree) || grouping_is_possible(profile, grouping))
        return true;
    if (grouping != GROUP_BY_LINE)
        return diag_misuse(&job->diag, "no frame has a %s to group by", grouping_names[grouping]);
    diag_note(&job->diag, "no frame has a source line, so frames stand for functions");
    return true;
}

/* Folded text cannot say that its weights were scaled, so a note does. */
static void note_scaling(struct job *job, const struct profile *profile)
{
    if (!metric_is_scaled(profile_shown_metric(profile)))
        return;
    struct buffer note = {0};
    scaling_describe(&note, profile, profile_shown_metric(profile), PLAIN_AMOUNTS);
    diag_note(&job->diag, "%s", buffer_string(&note));
    buffer_free(&note);
}

struct profile *job_filter(struct job *job, struct profile *profile)
{
    if (!profile || !check_grouping(job, profile)) {
        profile_free(profile);
        return NULL;
    }
    if (job->filters.normalize && !profile->differential)
        diag_note(&job->diag, "--normalize has no effect, since this is no differential");
    explain_emptiness(job, profile);
    filter_apply(profile, &job->filters);
    note_scaling(job, profile);
    if (!job->output_has_details)
        transform_forget_details(profile);
    return profile;
}

unsigned job_threads_for(const struct job *job, const struct profile *profile)
{
    enum { NODES_WORTH_THREADS = 20000 };
    return workers_for(&job->reading, profile->tree->nodes.count > NODES_WORTH_THREADS);
}

void job_free(struct job *job)
{
    buffer_free(&job->why_empty);
    read_options_free(&job->reading);
    filter_options_free(&job->filters);
    diag_free(&job->diag);
}
