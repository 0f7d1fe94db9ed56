/* Puts every fixture through the same checks. */
#include "collapse/io/open.h"
#include "collapse/pipeline/detection.h"
#include "tests/unit/fixtures.h"

#include <unistd.h>
#include <zlib.h>
#include <zstd.h>

static void expect(const struct fixture *fixture, const char *how, const char *path, unsigned threads,
                   size_t block_size)
{
    struct trial trial;
    trial_prepare(&trial, fixture->options, path);
    trial.command.job.reading.workers = threads;
    trial.command.job.reading.block_size = block_size;
    trial_load(&trial);
    if (!trial.profile)
        fail_msg("%s, %s: %s", fixture->path, how, buffer_string(&trial.command.job.diag.error));
    struct buffer text = folded_text(trial.profile);
    if (!slice_equal(buffer_slice(&text), fixture->expected))
        fail_msg("%s %s, %s, gives:\n%.600s", fixture->path, fixture->options, how, buffer_string(&text));
    buffer_free(&text);
    trial_free(&trial);
}

static void each_gives_its_stacks(void **state)
{
    assert_true(fixtures.count > 50);
    VEC_EACH(fixture, fixtures)
        expect(fixture, "as it is", fixture->path, 1, 0);
}

static void each_is_taken_for_its_own_format(void **state)
{
    VEC_EACH(fixture, fixtures) {
        struct diag diag = {0};
        struct source *source = allocated(source_open(fixture->path, NULL, &diag));
        const struct format *found = detect_format(&source, &(struct read_options){0}, &diag).format;
        source_free(source);
        if (!found || strcmp(found->name, fixture->format) != 0)
            fail_msg("%s is taken for %s", fixture->path, found ? found->name : "nothing");
    }
}

static void threads_and_block_sizes_change_nothing(void **state)
{
    static const size_t sizes[] = {1, 7, 61, 150, 333, 1000};
    VEC_EACH(fixture, fixtures)
        for (unsigned i = 0; i < COUNT_OF(sizes) && format_named(slice_of(fixture->format))->starts_record; i++)
            expect(fixture, "in small blocks", fixture->path, 1 + i, sizes[i]);
}

static void compression_changes_nothing(void **state)
{
    VEC_EACH(fixture, fixtures) {
        struct buffer packed = {0};
        size_t room = fixture->content.size * 2 + 128;
        packed.size = ZSTD_compress(buffer_room(&packed, room), room, fixture->content.data, fixture->content.size, 1);
        expect(fixture, "under zstd", write_scratch(buffer_slice(&packed)), 3, 200);

        z_stream stream = {.next_in = (Bytef *)fixture->content.data,
                           .avail_in = (uInt)fixture->content.size,
                           .next_out = (Bytef *)packed.data,
                           .avail_out = (uInt)room};
        assert_int_equal(deflateInit2(&stream, 1, Z_DEFLATED, MAX_WBITS + 16, 8, Z_DEFAULT_STRATEGY), Z_OK);
        assert_int_equal(deflate(&stream, Z_FINISH), Z_STREAM_END);
        packed.size = stream.total_out;
        deflateEnd(&stream);
        expect(fixture, "under gzip", write_scratch(buffer_slice(&packed)), 1, 0);
        buffer_free(&packed);
    }
}

static void files_as_people_save_them_change_nothing(void **state)
{
    static const struct variant {
        const char *name, *before, *line_end, *tab;
        bool drops_last_newline;
    } variants[] = {
        {"with CRLF and a BOM", "\xef\xbb\xbf", "\r\n"},
        {"with trailing blanks", "", "  \n"},
        {"with no last newline", "", "\n", .drops_last_newline = true},
        {"under a prompt", "user@box:~$ cat profile.txt\n\n", "\n"},
        {"with spaces for tabs", "", "\n", .tab = "        "},
    };
    VEC_EACH(fixture, fixtures) {
        for (size_t i = 0; i < COUNT_OF(variants) && is_lines_of_text(fixture); i++) {
            const struct variant *variant = &variants[i];
            struct buffer text = {0};
            buffer_add_text(&text, variant->before);
            for (struct slice rest = fixture->content; rest.size;) {
                struct slice line = slice_take_until(&rest, '\n');
                slice_drop_suffix(&line, "\r");
                while (variant->tab && slice_take(&line, "\t"))
                    buffer_add_text(&text, variant->tab);
                buffer_add(&text, line);
                if (rest.size || !variant->drops_last_newline)
                    buffer_add_text(&text, variant->line_end);
            }
            if (fixture->expected.size)
                expect(fixture, variant->name, write_scratch(buffer_slice(&text)), 2, 100);
            buffer_free(&text);
        }
    }
}

static double total_of(const struct fixture *fixture, const char *path)
{
    struct trial trial;
    trial_prepare(&trial, fixture->options, path);
    trial_load(&trial);
    const struct profile *profile = trial.profile;

    double total = profile ? decimal_to_double(tree_decimal(profile->tree, tree_total(profile->tree, AFTER))) : 0;
    trial_free(&trial);
    return total;
}

/* The bytes from one cut to the next. Cutting at every byte takes time that grows with the square of a file's size, so
   a file gets some 500 cuts. CUT_STRIDE overrides that: 1 for every byte, or more for the slow sanitizer builds. */
static uint64_t cut_stride(size_t size)
{
    uint64_t stride = (size / 500) | 1;
    const char *given = getenv("CUT_STRIDE");
    assert_true(!given || (slice_to_u64(slice_of(given), &stride) && stride > 0));
    return stride;
}

static void no_cut_gives_more_weight_than_the_whole(void **state)
{
    size_t failures = 0;
    VEC_EACH(fixture, fixtures) {
        if (!fixture->is_first_use)
            continue;
        const char *path = write_scratch(fixture->content);
        double whole = total_of(fixture, path);
        /* A cut in the first line can leave valid folded text, such as `PID 31802`, so its weight is not checked. */
        size_t first_line = slice_take_until(&(struct slice){fixture->content.data, fixture->content.size}, '\n').size;
        uint64_t stride = cut_stride(fixture->content.size);
        for (size_t size = fixture->content.size; size >= stride;) {
            assert_int_equal(truncate(path, (off_t)(size -= stride)), 0);
            if (total_of(fixture, path) > whole && size > first_line + 1) {
                print_error("%s weighs more when cut to %zu bytes\n", fixture->path, size);
                failures++;
                break;
            }
        }
    }
    assert_int_equal(failures, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_gives_its_stacks),
        cmocka_unit_test(each_is_taken_for_its_own_format),
        cmocka_unit_test(threads_and_block_sizes_change_nothing),
        cmocka_unit_test(compression_changes_nothing),
        cmocka_unit_test(files_as_people_save_them_change_nothing),
        cmocka_unit_test(no_cut_gives_more_weight_than_the_whole),
    };
    return cmocka_run_group_tests(tests, load_fixtures, NULL);
}
