#include "collapse/io/lines.h"

#include "core/system.h"

void lines_of_text(struct lines *lines, struct slice text)
{
    lines->number = lines->taken = lines->found = lines->window_size = 0;
    lines->next = lines->searched = text.data;
    lines->end = slice_end(text);
    lines->last = NULL;
    lines->source = NULL;
}

void lines_of_source(struct lines *lines, struct source *source)
{
    lines_of_text(lines, SLICE(""));
    lines->source = source;
}

void lines_stop(struct lines *lines)
{
    lines->next = lines->searched = lines->end;
    lines->taken = lines->found;
    lines->last = NULL;
    lines->source = NULL;
}

/* Peeks further into the source, keeping the unfinished line at the front. Returns false if there is nothing more. */
static bool widen(struct lines *lines)
{
    size_t kept = (size_t)(lines->end - lines->next);
    if (kept > MAX_RECORD_SIZE) {
        source_fail(lines->source, "line %llu is longer than the limit of %d MiB",
                    (unsigned long long)lines->number + 1, MAX_RECORD_SIZE >> 20);
        lines_stop(lines);
        return false;
    }
    lines->last = NULL;
    source_skip(lines->source, lines->window_size - kept);
    struct slice window = source_peek(lines->source, kept + 1);
    lines->window_size = window.size;
    lines->next = window.data;
    lines->searched = window.data + kept;
    lines->end = slice_end(window);
    return window.size > kept;
}

bool lines_find_more(struct lines *lines)
{
    lines->taken = 0;
    do {
        lines->found = system_find_newlines(&lines->searched, lines->end, lines->newlines, COUNT_OF(lines->newlines));
    } while (!lines->found && lines->source && widen(lines));
    if (!lines->found && lines->next < lines->end)
        lines->newlines[lines->found++] = lines->end;
    return lines->found > 0;
}
