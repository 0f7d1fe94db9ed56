/* Work that several threads share gives what one thread would. */
#include "core/parallel.h"
#include "export/folded.h"
#include "tests/unit/support.h"

#include <stdatomic.h>
#include <stdio.h>

enum { NAME_COUNT = 50000 };

struct race {
    struct names *names;
    atomic_uint added;
    atomic_uint wrong_answers;
};

static struct slice numbered_name(char text[static 16], unsigned number)
{
    return (struct slice){text, (size_t)snprintf(text, 16, "name %u", number)};
}

static void add_or_find(void *context, size_t task, unsigned worker)
{
    struct race *race = context;
    uint64_t seed = task;
    char text[16];
    for (unsigned number = 1; task == 0 && number <= NAME_COUNT; number++) {
        names_intern(race->names, numbered_name(text, number));
        race->added = number;
    }
    for (unsigned added = 0; task > 0 && added < NAME_COUNT; added = race->added) {
        unsigned number = added ? 1 + random_below(&seed, added) : NO_NAME;
        struct slice name = numbered_name(text, number);
        name_id found;
        names_find_together(race->names, &name, 1, &found);
        race->wrong_answers += found != number || names_find(race->names, name) != number;
    }
}

static void shared_names_are_found_while_the_table_grows(void **state)
{
    struct race race = {names_new()};
    names_share(race.names);
    parallel_run(add_or_find, &race, 3, 3);
    names_end_sharing(race.names);
    assert_int_equal(race.wrong_answers, 0);
    assert_int_equal(names_find(race.names, SLICE("name 777")), 777);
    names_free(race.names);
}

/* One name is so long that a thread must write part of its piece early. */
static struct profile *random_profile(void)
{
    static const char *const short_names[] = {"f", "f.a", "f.a.b", "f:", "f<", "g", "h"};
    struct buffer long_name = {0};
    buffer_printf(&long_name, "%9000s", "long");
    struct profile *profile = profile_new();
    uint64_t seed = 1;
    for (size_t line = 0; line < 8000; line++) {
        node_id node = ROOT;
        for (size_t depth = 0, end = 1 + random_below(&seed, 9); depth < end; depth++) {
            size_t choice = random_below(&seed, COUNT_OF(short_names));
            struct slice name = choice || depth ? slice_of(short_names[choice]) : buffer_slice(&long_name);
            node = tree_child(profile->tree, node, names_intern(profile->names, name));
        }
        tree_add(profile->tree, node, AFTER, decimal_whole(1 + line));
    }
    buffer_free(&long_name);
    return profile;
}

static void folded_text_is_the_same_on_any_number_of_threads(void **state)
{
    struct profile *profile = random_profile();
    struct buffer expected = folded_text(profile);
    for (unsigned threads = 2; threads <= 5; threads += 3) {
        struct output output = capture_begin();
        output.threads = threads;
        folded_write(profile, &output);
        struct buffer text = capture_end(&output);
        assert_true(slice_equal(buffer_slice(&text), buffer_slice(&expected)));
        buffer_free(&text);
    }
    buffer_free(&expected);
    profile_free(profile);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shared_names_are_found_while_the_table_grows),
        cmocka_unit_test(folded_text_is_the_same_on_any_number_of_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
