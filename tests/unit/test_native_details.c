/* The modules, lines, kinds, threads and times that perf, the tracers and the dumps give. */
#include "tests/unit/support.h"

#include <inttypes.h>

static void describe_frame(const struct profile *profile, frame_id id, struct buffer *out)
{
    static const char *const kinds[KIND_COUNT] = {"", " kernel", " jit", " inlined", " waker", " task"};
    struct frame frame = frames_get(&profile->frames, id);
    buffer_add(out, profile_text(profile, frame.name));
    if (frame.function)
        buffer_printf(out, " is %s", profile_text(profile, frame.function).data);
    if (frame.module)
        buffer_printf(out, " in %s", profile_text(profile, frame.module).data);
    if (frame.file)
        buffer_printf(out, " at %s:%" PRIu32, profile_text(profile, frame.file).data, frame.line);
    buffer_printf(out, "%s\n", kinds[frame.kind]);
}

/* Reads as for a graph, and compares a line for each node, in the order that they were made. */
static void assert_file_has_frames(const char *options, const char *path, const char *expected)
{
    struct trial trial;
    trial_prepare(&trial, options, path);
    trial.command.job.reading.needs.details = true;
    trial_load(&trial);
    assert_non_null(trial.profile);
    struct buffer text = {0};
    for (size_t node = ROOT + 1; node < trial.profile->tree->nodes.count; node++)
        describe_frame(trial.profile, trial.profile->tree->nodes.items[node].frame, &text);
    assert_text(buffer_slice(&text), expected);
    buffer_free(&text);
    trial_free(&trial);
}

static void assert_frames(const char *options, const char *input, const char *expected)
{
    assert_file_has_frames(options, write_scratch(slice_of(input)), expected);
}

static void perf_text_tells_modules_and_kinds_apart(void **state)
{
    assert_frames("",
                  "app 7 1.000000: 1 cycles:\n"
                  "\tffffffff81000010 read+0x1 ([kernel.kallsyms])\n"
                  "\t            1010 read+0x1 (/lib/libc.so.6 (deleted))\n"
                  "\t            2010 inner+0x1 (inlined)\n"
                  "\t            2010 read+0x1 (/bin/app)\n"
                  "  app.c:12\n"
                  "\t            3010 La/B;::f->La/C;::g (/tmp/perf-7.map)\n"
                  "\t            4010 [unknown] (/lib/libz.so.1)\n"
                  "  libz.so.1[4010]\n\n",
                  "app task\n"
                  "[libz.so.1] in libz.so.1\n"
                  "La/B:::f in perf-7.map jit\n"
                  "La/C:::g_[i] in perf-7.map inlined\n"
                  "read in app at app.c:12\n"
                  "inner in app inlined\n"
                  "read in libc.so.6\n"
                  "read in [kernel.kallsyms] kernel\n");
}

static void perf_text_gives_times_and_threads(void **state)
{
    const char *input = "app 7 9.999999999: 1 cycles:\n\t            1010 a (/bin/app)\n\n"
                        "app 8 10.5: 2 cycles:\n\t            1020 b (/bin/app)\n\n"
                        "app 7 11.000001: 4 cycles:\n\t            1030 c (/bin/app)\n\n";
    assert_folds("--thread ^7$", input, "app;a 1\napp;c 4\n");
    assert_folds("--thread ^8$ --no-comm", input, "b 2\n");
    assert_folds("--time 0.5..1.000001", input, "app;b 2\n");
    assert_folds("--time 0.500001..1.000002", input, "app;c 4\n");
}

static void perf_data_keeps_the_line_of_each_leaf(void **state)
{
#ifdef HAVE_ELFUTILS
    assert_file_has_frames("--symfs tests/fixtures/perf-data/root --inline", "tests/fixtures/perf-data/pipe.data",
                           "tiny task\n"
                           "[unknown]\n"
                           "_start in tiny\n"
                           "outer in tiny\n"
                           "work in tiny\n"
                           "count in tiny at tiny.c:8 inlined\n"
                           "count in tiny at tiny.c:7 inlined\n"
                           "count in tiny at tiny.c:8 inlined\n");
#else
    skip();
#endif
}

static void tracers_give_modules_lines_and_kinds(void **state)
{
    assert_frames("--format dtrace --includeoffset",
                  "\n              genunix`write+0x25\n              shop`main+0x8c\n                5\n",
                  "shop`main+0x8c is main in shop\ngenunix`write is write in genunix kernel\n");
    assert_frames("",
                  "@[\n\tffffffff81000010 vfs_read+1\n\t[inlined] tiny@/src/a.c:8:3\n\t401000 main+9 (/bin/a)\n]: 7\n",
                  "main in a\ntiny at a.c:8 inlined\nvfs_read kernel\n");
    assert_frames("", " 0xffffffff8103ce3b : halt+0xb/0x10 [kernel]\n 0x4005 : main+0x1/0x9 at /a.c:4 [/bin/a]\n\t2\n",
                  "main in a at a.c:4\nhalt in kernel kernel\n");
}

static void bcc_gives_threads_and_the_kinds_that_its_dividers_show(void **state)
{
    const char *input = "    vfs_write\n    --\n    write\n    -                dd (25)\n        7\n\n"
                        "    waker:           tar 3\n    wake\n    --               --\n    schedule\n"
                        "    target:          cksum 77\n        5\n";
    assert_frames("", input, "dd task\nwrite\n-\nvfs_write kernel\ncksum task\nschedule\n--\nwake waker\ntar task\n");
    assert_folds("--thread ^25$", input, "dd;write;-;vfs_write 7\n");
    assert_folds("--thread cksum", input, "cksum;schedule;--;wake;tar 5\n");
}

static void apple_sample_gives_threads_and_lines(void **state)
{
    const char *input = "Call graph:\n    3 Thread_1   DispatchQueue_1: com.apple.main-thread  (serial)\n"
                        "    + 3 main  (in shop) + 4  [0x10]  shop.c:12\n"
                        "    2 Thread_2: pool\n      2 work  (in shop) + 4  [0x20]\n";
    assert_folds("--no-comm --srcline --thread main-thread$", input, "main:shop.c:12 3\n");
    assert_folds("--no-comm --thread ^pool$", input, "shop`work 2\n");
}

static void native_dumps_give_threads_and_lines(void **state)
{
    const char *gdb = "Thread 2 (Thread 0x7f (LWP 31) \"pool\"):\n#0  0x0000000000001000 in wait () from /lib/libc.so\n"
                      "#1  0x0000000000002000 in work (text=0x1 \"(a) from b\", \n    n=2) at srv.c:17\n"
                      "        place = at x.c:3\n\n"
                      "Thread 1 (LWP 30):\n#0  main () at srv.c:40\n";
    assert_frames("", gdb, "work at srv.c:17\nwait in libc.so\nmain at srv.c:40\n");
    assert_folds("--thread pool", gdb, "work;wait 1\n");
    assert_folds("--thread ^30$ --srcline", gdb, "main:srv.c:40 1\n");

    const char *eu = "PID 5 - process\nTID 5:\n#0  0x1000 main - /bin/a\n    /src/a.c:23:22\nTID 6:\n#0  0x2000 work\n";
    assert_frames("", eu, "main in a at a.c:23\nwork\n");
    assert_folds("--thread 6", eu, "work 1\n");
}

static void python_dumps_give_threads_and_lines(void **state)
{
    const char *input = "Thread 0x01 [pool] (most recent call first):\n  File \"job.py\", line 8 in work\n\n"
                        "Current thread 0x02 (most recent call first):\n  File \"job.py\", line 20 in <module>\n";
    assert_folds("--thread pool --srcline", input, "work:job.py:8 1\n");
    assert_folds("--thread 0x02", input, "job.py:20:<module> 1\n");
}

static void java_gives_threads_modules_and_lines(void **state)
{
    const char *dump = "\"pool-1\" #17 prio=5 tid=0x7f nid=0x1f runnable\n   java.lang.Thread.State: RUNNABLE\n"
                       "\tat java.lang.Object.hashCode(java.base@17.0.2/Native Method)\n\tat Shop.work(Shop.java:6)\n\n"
                       "\"pool-2\" #18 prio=5 tid=0x8f nid=32 runnable\n   java.lang.Thread.State: RUNNABLE\n"
                       "\tat Shop.rest(Shop.java:9)\n";
    assert_frames("--thread ^31$", dump,
                  "pool task\nShop.work at Shop.java:6\njava.lang.Object.hashCode in java.base\n");
    assert_folds("--thread pool-2", dump, "pool;Shop.rest 1\n");

    const char *log = "Exception in thread \"main\" java.lang.Error: x\n"
                      "\tat java.base/java.util.List.of(List.java:3)\n"
                      "java.lang.Error: y\n\tat Shop.load(Shop.java:4)\n";
    assert_folds("--thread main --srcline", log, "java.util.List.of:List.java:3 1\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(perf_text_tells_modules_and_kinds_apart),
        cmocka_unit_test(perf_text_gives_times_and_threads),
        cmocka_unit_test(perf_data_keeps_the_line_of_each_leaf),
        cmocka_unit_test(tracers_give_modules_lines_and_kinds),
        cmocka_unit_test(bcc_gives_threads_and_the_kinds_that_its_dividers_show),
        cmocka_unit_test(apple_sample_gives_threads_and_lines),
        cmocka_unit_test(native_dumps_give_threads_and_lines),
        cmocka_unit_test(python_dumps_give_threads_and_lines),
        cmocka_unit_test(java_gives_threads_modules_and_lines),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
