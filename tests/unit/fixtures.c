#include "tests/unit/fixtures.h"

#include "collapse/io/open.h"

#include <glob.h>

struct fixtures fixtures;
static struct arena texts;

static const char *path_in(struct slice folder, struct slice name)
{
    struct buffer path = {0};
    buffer_printf(&path, "%.*s/%.*s", SLICE_ARG(folder), SLICE_ARG(name));
    const char *kept = arena_copy(&texts, buffer_slice(&path)).data;
    buffer_free(&path);
    return kept;
}

static struct slice decoded(const char *path)
{
    struct diag diag = {0};
    struct source *source = allocated(source_open(path, NULL, &diag));
    struct slice content = arena_copy(&texts, source_peek(source, 64 << 20));
    source_free(source);
    return content;
}

int load_fixtures(void **state)
{
    glob_t tables;
    assert_int_equal(glob("tests/fixtures/*/cases.tsv", 0, NULL, &tables), 0);
    for (size_t i = 0; i < tables.gl_pathc; i++) {
        struct slice folder = slice_of(tables.gl_pathv[i]);
        slice_drop_suffix(&folder, "/cases.tsv");
#if !defined HAVE_ELFUTILS || !defined __x86_64__
        if (slice_ends(folder, "perf-data"))
            continue;
#endif
        for (struct slice table = decoded(tables.gl_pathv[i]); table.size;) {
            struct slice row = slice_take_line(&table);
            struct fixture fixture = {.format = arena_copy(&texts, slice_basename(folder)).data, .is_first_use = true};
            fixture.path = path_in(folder, slice_take_until(&row, '\t'));
            struct slice options = slice_take_until(&row, '\t');
            fixture.options = slice_is(options, "-") ? "" : arena_copy(&texts, options).data;
            fixture.expected = decoded(path_in(folder, slice_take_until(&row, '\t')));
            fixture.content = decoded(fixture.path);
#ifndef HAVE_LIBIBERTY
            if (slice_holds(fixture.content, " _Z") || slice_holds(fixture.content, "`_Z") ||
                slice_holds(slice_of(fixture.path), "mangled"))
                continue;
#endif
            VEC_EACH(earlier, fixtures)
                fixture.is_first_use &= strcmp(earlier->path, fixture.path) != 0;
            VEC_NEXT(fixtures) = fixture;
        }
    }
    globfree(&tables);
    return 0;
}

bool is_lines_of_text(const struct fixture *fixture)
{
    return !slice_find_byte(fixture->content, '\0') && !slice_holds(slice_of(fixture->path), ".pb");
}
