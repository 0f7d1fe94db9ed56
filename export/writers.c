#include "export/writers.h"

#include "export/folded.h"
#include "export/pprof.h"
#include "export/report_forms.h"
#include "export/speedscope.h"

static bool write_folded(const struct profile *profile, struct output *output, struct diag *diag)
{
    (profile->keeps_order ? folded_write_timeline : folded_write)(profile, output);
    return true;
}

const struct writer writers[] = {
    {"folded", ".folded", .write_profile = write_folded},
    {"pprof",
     ".pb.gz .pprof .pb",
     {.details = true, .caller_lines = true, .all_metrics = true, .timeline = true},
     .is_binary = true,
     .write_profile = pprof_write},
    {"speedscope", ".speedscope.json", {.timeline = true}, .write_profile = speedscope_write},
    {"text", ".txt", .write_report = report_write_text},
    {"markdown", ".md .markdown", .write_report = report_write_markdown},
    {"json", ".json", .write_report = report_write_json},
    {0},
};

const struct writer *writer_named(const char *name)
{
    for (const struct writer *writer = writers; writer->name; writer++)
        if (strcmp(writer->name, name) == 0)
            return writer;
    return NULL;
}

const struct writer *writer_for_path(const char *path, bool of_report)
{
    const struct writer *usual = NULL;
    for (const struct writer *writer = writers; writer->name; writer++) {
        if ((writer->write_report != NULL) != of_report)
            continue;
        usual = usual ? usual : writer;
        if (path && path_has_ending(path, writer->endings))
            return writer;
    }
    return usual;
}
