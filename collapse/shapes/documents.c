#include "collapse/shapes/documents.h"

/* Commits the document's stacks, which tells whether it was a differential. */
static void commit_document(struct documents *documents, struct sink *sink)
{
    if (sink->failed || !sink_end(sink))
        return;
    bool *has_columns = sink->input->has_columns;
    documents->has_differential |= has_columns[BEFORE];
    documents->has_plain |= has_columns[AFTER] && !has_columns[BEFORE];
    has_columns[AFTER] = has_columns[BEFORE] = false;
    if (documents->has_plain && documents->has_differential)
        sink_fail(sink, "some of the joined profiles are differentials and some are not");
}

void documents_begin_next(struct documents *documents, struct sink *sink)
{
    if (documents->count++)
        commit_document(documents, sink);
    sink->metric = (struct metric_id){0};
    sink_truncate(sink, 0);
}

void documents_finish(struct documents *documents, struct sink *sink)
{
    if (documents->count < 2)
        return;
    commit_document(documents, sink);
    sink->input->has_columns[AFTER] = documents->has_plain || documents->has_differential;
    sink->input->has_columns[BEFORE] = documents->has_differential;
}

void documents_read_lines(struct sink *sink, void *reader, enum line_kind (*read_line)(void *reader, struct slice line),
                          void (*end_document)(void *reader))
{
    struct documents documents = {0};
    documents_begin_next(&documents, sink);
    for (struct slice line; sink_line(sink, &line);) {
        if (!line.size)
            continue;
        enum line_kind kind = read_line(reader, line);
        if (kind == LINE_OF_NEXT_DOCUMENT) {
            end_document(reader);
            documents_begin_next(&documents, sink);
            kind = read_line(reader, line);
        }
        if (kind == LINE_DAMAGED)
            sink_damaged(sink);
        else if (kind != LINE_READ)
            sink_unreadable(sink);
    }
    end_document(reader);
    documents_finish(&documents, sink);
}

bool line_starts_with_any(struct slice line, const char *const *prefixes)
{
    for (; *prefixes; prefixes++)
        if (slice_starts(line, *prefixes))
            return true;
    return false;
}
