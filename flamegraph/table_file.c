#include "flamegraph/table_file.h"

#include "collapse/io/lines.h"
#include "collapse/io/open.h"

#include <inttypes.h>

bool table_file_read(const char *path, table_line_reader *read_line, void *context, struct diag *diag)
{
    struct source *source = source_open(path, NULL, diag);
    if (!source)
        return false;
    struct lines lines;
    lines_of_source(&lines, source);
    const char *expected = NULL;
    for (struct slice line; !expected && lines_next(&lines, &line);)
        expected = line.size ? read_line(context, line) : NULL;
    bool ok = source_check(source, diag) &&
              (!expected || diag_fail(diag, "%s: line %" PRIu64 ": expected %s", path, lines.number, expected));
    source_free(source);
    return ok;
}
