#include "collapse/shapes/documents.h"

void documents_read_lines(struct sink *sink, void *reader, enum line_kind (*read_line)(void *reader, struct slice line),
                          void (*end_document)(void *reader))
{
    for (struct slice line; sink_line(sink, &line);) {
        if (!line.size)
            continue;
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
