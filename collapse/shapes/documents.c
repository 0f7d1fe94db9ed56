#include "collapse/shapes/documents.h"

void documents_read_all_lines(struct sink *sink, void *reader,
                              enum line_kind (*read_line)(void *reader, struct slice line),
                              void (*end_document)(void *reader), void (*read_empty_line)(void *reader))
{
    for (struct slice line; sink_line(sink, &line);) {
        if (!line.size) {
            if (read_empty_line)
                read_empty_line(reader);
            continue;
        }
        enum line_kind kind = read_line(reader, line);
        if (kind == LINE_OF_NEXT_DOCUMENT) {
            end_document(reader);
            sink_end_document(sink);
            kind = read_line(reader, line);
        }
        if (kind == LINE_DAMAGED)
            sink_damaged(sink);
        else if (kind != LINE_READ)
            sink_unreadable(sink);
    }
    end_document(reader);
}

void documents_read_lines(struct sink *sink, void *reader, enum line_kind (*read_line)(void *reader, struct slice line),
                          void (*end_document)(void *reader))
{
    documents_read_all_lines(sink, reader, read_line, end_document, NULL);
}
