/* Samples itself as perf would, and prints a perf.data in the pipe form, since perf cannot record under qemu-user.
 * Usage: arm64_samples dwarf|fp|timer
 * Breakpoints take the samples at known places. With `timer`, DWARF samples are taken wherever the clock falls. */
#define _GNU_SOURCE 1
#ifdef __aarch64__
#include <link.h>
#include <linux/perf_event.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

#define NOT_INLINED __attribute__((noipa))
#define SAMPLE_HERE() __asm__ volatile("brk #0")

enum {
    PID = 77,
    FRAME = 29,
    LINK = 30,
    RECORD_ATTR = 64,
    RECORD_FEATURE = 80,
    FEATURE_ARCHITECTURE = 6,
    TIMER_SAMPLES = 200
};

static const char *program;
static char *stack_top;
static int is_dwarf;
static volatile long counter, samples;

static char record[1 << 16];
static size_t record_size = sizeof(struct perf_event_header);

static void add(const void *bytes, size_t size)
{
    memcpy(record + record_size, bytes, size);
    record_size += size;
}

static void add_word(uint64_t word)
{
    add(&word, sizeof word);
}

static void add_ids(void)
{
    add((uint32_t[]){PID, PID}, 8);
}

static void add_text(const char *text)
{
    add(text, strlen(text));
    add((char[8]){0}, 8 - record_size % 8);
}

static void write_record(uint32_t type, uint16_t misc)
{
    memcpy(record, &(struct perf_event_header){type, PERF_RECORD_MISC_USER | misc, (uint16_t)record_size}, 8);
    if (write(STDOUT_FILENO, record, record_size) < 0)
        _exit(1);
    record_size = sizeof(struct perf_event_header);
}

static void write_mapping(uint64_t start, uint64_t size, uint64_t offset, const char *build_id, const char *path)
{
    add_ids();
    add((uint64_t[]){start, size, offset}, 24);
    add(&(uint32_t){20}, 4);
    add(build_id, 20);
    add_word(0);
    add_text(path);
    write_record(PERF_RECORD_MMAP2, PERF_RECORD_MISC_MMAP_BUILD_ID);
}

static int write_module(struct dl_phdr_info *module, size_t size, void *unused)
{
    const Elf64_Phdr *end = module->dlpi_phdr + module->dlpi_phnum, *part;
    const char *note = NULL;
    for (part = module->dlpi_phdr; part < end && !note; part++)
        if (part->p_type == PT_NOTE)
            note = memmem((char *)module->dlpi_addr + part->p_vaddr, part->p_memsz, "\3\0\0\0GNU", 8);
    for (part = module->dlpi_phdr; part < end && note; part++)
        if (part->p_type == PT_LOAD && part->p_flags & PF_X)
            write_mapping(module->dlpi_addr + part->p_vaddr, part->p_memsz, part->p_offset, note + 8,
                          *module->dlpi_name ? module->dlpi_name : program);
    return 0;
}

static void write_header(int names_machine)
{
    struct perf_event_attr event = {.type = PERF_TYPE_SOFTWARE, .size = sizeof event, .sample_period = 1};
    event.sample_type = PERF_SAMPLE_TID | PERF_SAMPLE_CALLCHAIN | PERF_SAMPLE_REGS_USER;
    event.sample_type |= is_dwarf ? PERF_SAMPLE_STACK_USER : 0;
    event.sample_regs_user = is_dwarf ? (1ULL << 33) - 1 : 1 << LINK;
    if (write(STDOUT_FILENO, "PERFILE2\20\0\0\0\0\0\0", 16) < 0)
        _exit(1);
    add(&event, sizeof event);
    write_record(RECORD_ATTR, 0);
    if (names_machine) {
        add_word(FEATURE_ARCHITECTURE);
        add(&(uint32_t){12}, 4);
        add_text("aarch64");
        write_record(RECORD_FEATURE, 0);
    }
    add_ids();
    add_text("app");
    write_record(PERF_RECORD_COMM, 0);
    dl_iterate_phdr(write_module, NULL);
}

/* The kernel removes the signatures from a chain, but not from the registers or the stack. */
static void add_chain(const mcontext_t *state)
{
    uint64_t chain[32] = {PERF_CONTEXT_USER, state->pc}, count = 2;
    for (uint64_t *frame = (uint64_t *)state->regs[FRAME]; frame && count < 32; frame = (uint64_t *)frame[0])
        chain[count++] = frame[1] & ((1ULL << 48) - 1);
    add_word(count);
    add(chain, count * 8);
}

static void take_sample(int signal_number, siginfo_t *info, void *context)
{
    mcontext_t *state = &((ucontext_t *)context)->uc_mcontext;
    if (samples == TIMER_SAMPLES)
        return;
    add_ids();
    if (is_dwarf) {
        uint64_t size = (uint64_t)stack_top - state->sp;
        add((uint64_t[]){0, PERF_SAMPLE_REGS_ABI_64}, 16);
        add(state->regs, sizeof state->regs);
        add((uint64_t[]){state->sp, state->pc, size}, 24);
        add((void *)state->sp, size);
        add_word(size);
    } else {
        add_chain(state);
        add((uint64_t[]){PERF_SAMPLE_REGS_ABI_64, state->regs[LINK]}, 16);
    }
    write_record(PERF_RECORD_SAMPLE, 0);
    state->pc += signal_number == SIGTRAP ? 4 : 0;
    samples++;
}

NOT_INLINED static void leaf(void)
{
    SAMPLE_HERE();
}

static inline __attribute__((always_inline)) void inlined(void)
{
    leaf();
    counter++;
}

NOT_INLINED static void middle(void)
{
    inlined();
    SAMPLE_HERE(); /* the link register now points into this function itself */
    counter++;
}

NOT_INLINED static void outer(size_t size)
{
    volatile char varying[size];
    varying[0] = 1;
    middle();
    counter += varying[0];
}

/* Like a JIT's code, it keeps a frame record and has no call frame information. */
void without_rules(void (*callee)(void));
__asm__(".pushsection .text\n.type without_rules, %function\nwithout_rules:\n"
        "stp x29, x30, [sp, -64]!\nmov x29, sp\nblr x0\nldp x29, x30, [sp], 64\nret\n"
        ".size without_rules, . - without_rules\n.popsection");

NOT_INLINED static void handler(int signal_number, siginfo_t *info, void *context)
{
    write_mapping((uint64_t)__builtin_return_address(0) - 4, 12, 0, "the id of no real vDSO", "[vdso]");
    leaf();
    ((ucontext_t *)context)->uc_mcontext.pc += 4;
}

NOT_INLINED static void interrupted(void)
{
    __asm__ volatile("udf #0");
}

NOT_INLINED static void call_library(const char *text)
{
    counter += (long)strlen(text);
}

int main(int argc, char **argv)
{
    program = argv[0];
    stack_top = (char *)argv;
    is_dwarf = strcmp(argv[1], "fp") != 0;
    write_header(strcmp(argv[1], "timer") != 0); /* a recording that was cut short names none */
    sigaction(SIGTRAP, &(struct sigaction){.sa_sigaction = take_sample, .sa_flags = SA_SIGINFO}, NULL);
    sigaction(SIGALRM, &(struct sigaction){.sa_sigaction = take_sample, .sa_flags = SA_SIGINFO}, NULL);
    sigaction(SIGILL, &(struct sigaction){.sa_sigaction = handler, .sa_flags = SA_SIGINFO}, NULL);
    if (strcmp(argv[1], "timer") == 0) {
        call_library("");
        setitimer(ITIMER_REAL, &(struct itimerval){{0, 1000}, {0, 1000}}, NULL);
        while (samples < TIMER_SAMPLES)
            call_library("");
        _exit(0);
    }
    outer((size_t)argc * 100);
    without_rules(leaf);
    if (is_dwarf)
        interrupted();
    return 0;
}
#else
int main(void)
{
    return 1;
}
#endif
