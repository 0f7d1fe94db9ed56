#include "collapse/symbols/demangle.h"

#include "core/system.h"
#include "core/utf8.h"

#ifdef HAVE_LIBIBERTY
#include <libiberty/demangle.h>
#include <setjmp.h>

/* Back references let a short symbol stand for an endless name. */
enum { MAX_MANGLED_SIZE = 8 << 10, MAX_DEMANGLED_SIZE = 64 << 10 };

struct job {
    char mangled[MAX_MANGLED_SIZE], readable[MAX_DEMANGLED_SIZE];
    size_t size;
    bool has_succeeded;
    jmp_buf give_up;
};

static void print(const char *text, size_t size, void *opaque)
{
    struct job *job = opaque;
    if (size > sizeof job->readable - job->size)
        longjmp(job->give_up, 1);
    if (size) /* Rust's demangler may pass no text at all */
        memcpy(job->readable + job->size, text, size);
    job->size += size;
}

static void run(void *opaque)
{
    struct job *job = opaque;
    if (setjmp(job->give_up) != 0)
        return;
    /* Rust's older names are also valid C++, so Rust goes first. */
    job->size = 0;
    if ((job->has_succeeded = rust_demangle_callback(job->mangled, DMGL_ANSI, print, job)))
        return;
    job->size = 0;
    job->has_succeeded = cplus_demangle_v3_callback(job->mangled, DMGL_ANSI, print, job);
}

/* C++'s parameter packs and Rust's lifetime binders can keep libiberty busy for years, printing nothing. */
static bool may_stall(struct slice name)
{
    if (slice_starts(name, "_R"))
        return slice_holds(name, "FG") || slice_holds(name, "DG");
    return name.size > 60 &&
           (slice_holds(name, "Dp") || slice_holds(name, "sp") || slice_holds(name, "sZ") || slice_holds(name, "sP"));
}

bool demangle(struct buffer *out, struct slice symbol)
{
    enum { MOST_MILLISECONDS = 20 };                                /* a thousand times what a real name takes */
    if (slice_starts(symbol, "__Z") || slice_starts(symbol, "__R")) /* Mach-O's extra underscore */
        symbol = slice_from(symbol, 1);
    if ((!slice_starts(symbol, "_Z") && !slice_starts(symbol, "_R")) || symbol.size >= MAX_MANGLED_SIZE)
        return false;
    struct slice rest = symbol, name = slice_take_until(&rest, '@');
    struct job job;
    job.has_succeeded = false;
    memcpy(job.mangled, name.data, name.size);
    job.mangled[name.size] = '\0';
    if (!may_stall(name))
        run(&job);
    else if (!system_run_limited(run, &job, MOST_MILLISECONDS))
        return false;
    if (!job.has_succeeded)
        return false;
    buffer_add(out, (struct slice){job.readable, job.size});
    buffer_add(out, slice_from(symbol, name.size));
    return true;
}
#else
bool demangle(struct buffer *out, struct slice symbol)
{
    return false;
}
#endif

static bool drop_rust_hash(struct slice *symbol)
{
    enum { HASH_DIGITS = 16 };
    struct slice rest = *symbol;
    if (slice_holds(rest, ".llvm.") && !slice_cut_last(rest, " (.llvm.", &rest, NULL))
        slice_cut_last(rest, ".llvm.", &rest, NULL);
    if (slice_drop_while(&rest, is_hex).size != HASH_DIGITS || !slice_drop_suffix(&rest, "::h"))
        return false;
    *symbol = rest;
    return true;
}

/* The character that a leading `$…$` stands for, or 0. */
static uint32_t take_escape(struct slice *text)
{
    static const char *const codes[] = {"$LT$", "$GT$", "$LP$", "$RP$", "$RF$", "$BP$", "$SP$", "$C$"};
    for (size_t i = 0; i < COUNT_OF(codes); i++)
        if (slice_take(text, codes[i]))
            return (uint32_t) "<>()&*@,"[i];
    struct slice rest = *text;
    uint64_t code;
    if (!slice_take(&rest, "$u") || !slice_hex_to_u64(slice_take_while(&rest, is_hex), &code) ||
        !slice_take(&rest, "$") || code < ' ' || code > 0x10FFFF)
        return 0;
    *text = rest;
    return (uint32_t)code;
}

void demangle_rust_remains(struct buffer *out, struct slice symbol)
{
    /* Java and JavaScript names have dollars too, so ask for a sign of Rust. */
    if (!drop_rust_hash(&symbol) && !slice_holds(symbol, "$LT$") && !slice_holds(symbol, "$u7b$")) {
        buffer_add(out, symbol);
        return;
    }
    for (bool starts_part = true; symbol.size;) {
        if (starts_part && slice_starts(symbol, "_$")) /* the underscore only made it an identifier */
            symbol = slice_from(symbol, 1);
        uint32_t escaped = symbol.data[0] == '$' ? take_escape(&symbol) : 0;
        starts_part = !escaped && (slice_take(&symbol, "..") || slice_take(&symbol, "::"));
        if (escaped) {
            utf8_add(out, escaped);
        } else if (starts_part) {
            buffer_add_text(out, "::");
        } else {
            buffer_add_byte(out, symbol.data[0]);
            symbol = slice_from(symbol, 1);
        }
    }
}
