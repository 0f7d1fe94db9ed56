#include "collapse/shapes/tree_table.h"

static enum line_kind read_line(void *context, struct slice line)
{
    struct tree_table *reader = context;
    bool has_header = reader->table.headings.count;
    enum line_kind kind = has_header ? reader->read_row(reader->context, line) : LINE_STRAY;
    if (kind == LINE_READ || table_is_empty_row(line))
        return LINE_READ;
    if (!reader->is_header(line))
        return kind;
    if (has_header)
        return LINE_OF_NEXT_DOCUMENT;
    reader->read_header(reader->context, line);
    return LINE_READ;
}

static void end_table(void *context)
{
    struct tree_table *reader = context;
    indented_tree_end(&reader->tree);
    table_free(&reader->table);
    reader->table = (struct table){0};
}

void tree_table_read(struct tree_table *reader)
{
    documents_read_lines(reader->tree.sink, reader, read_line, end_table);
}
