#include "collapse/pipeline/accounts.h"

#include <inttypes.h>

bool accounts_fail_at(const struct accounts *accounts, uint64_t line, struct slice cause)
{
    if (!line)
        return diag_fail(accounts->diag, "%s: %.*s", accounts->name, (int)cause.size, cause.data);
    return diag_fail(accounts->diag, "%s: line %" PRIu64 ": %.*s", accounts->name, accounts->line_count + line,
                     (int)cause.size, cause.data);
}

static void add_tally(struct line_tally *sum, struct line_tally part, uint64_t lines_before)
{
    if (!sum->count)
        sum->first = lines_before + part.first;
    sum->count += part.count;
}

bool accounts_add(struct accounts *accounts, const struct batch *batch)
{
    const struct findings *found = &batch->findings;
    add_tally(&accounts->findings.unreadable, found->unreadable, accounts->line_count);
    add_tally(&accounts->findings.damaged, found->damaged, accounts->line_count);
    accounts->findings.lost += found->lost;
    for (struct slice notes = buffer_slice(&batch->notes); notes.size;)
        diag_note(accounts->diag, "%s: %s", accounts->name, slice_take_until(&notes, '\0').data);
    bool ok = !batch->error.size || accounts_fail_at(accounts, found->error_line, buffer_slice(&batch->error));
    accounts->line_count += batch->line_count;
    return ok;
}

static bool report_unreadable(const struct accounts *accounts, bool has_stacks)
{
    /* With more of the data than this missing, the graph would mislead. */
    enum { MOST_DAMAGED_PERCENT = 2 };
    struct line_tally unreadable = accounts->findings.unreadable, damaged = accounts->findings.damaged;
    if (!has_stacks)
        return diag_fail(accounts->diag, "%s: line %" PRIu64 " and all after it are not in this format", accounts->name,
                         unreadable.first);
    uint64_t data_lines = accounts->line_count + damaged.count - MIN(accounts->line_count, unreadable.count);
    if (damaged.count * 100 > data_lines * MOST_DAMAGED_PERCENT)
        return diag_fail(accounts->diag,
                         "%s: line %" PRIu64 " looks like data but cannot be read, as do %" PRIu64 " more; the file "
                         "is damaged, has a log's prefix on its lines, or joins unlike recordings",
                         accounts->name, damaged.first, damaged.count - 1);
    diag_note(accounts->diag, "%s: skipped %" PRIu64 " unreadable line%s, starting with line %" PRIu64, accounts->name,
              unreadable.count, unreadable.count == 1 ? "" : "s", unreadable.first);
    return true;
}

bool accounts_report(const struct accounts *accounts, bool has_stacks, const char *cure_for_loss)
{
    if (accounts->findings.unreadable.count && !report_unreadable(accounts, has_stacks))
        return false;
    if (accounts->findings.lost)
        diag_note(accounts->diag, "%s: the profiler lost %" PRIu64 " samples; record at a lower rate%s%s",
                  accounts->name, accounts->findings.lost, cure_for_loss ? ", or " : "",
                  cure_for_loss ? cure_for_loss : "");
    return true;
}
