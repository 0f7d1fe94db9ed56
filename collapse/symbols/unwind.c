#include "collapse/symbols/unwind.h"

#include "core/cursor.h"

#include <dwarf.h>

static bool begin_x86(struct unwinding *unwinding, const struct thread_state *state)
{
    /* These give DWARF's number for each of perf's registers. perf's order is ax, bx, cx, dx, si, di, bp, sp, ip, seven
     * that unwinding does not need, and r8 to r15. */
    static const int8_t dwarf_64[] = {0,  3,  2,  1,  4, 5, 6,  7,  16, -1, -1, -1,
                                      -1, -1, -1, -1, 8, 9, 10, 11, 12, 13, 14, 15};
    static const int8_t dwarf_32[] = {0, 3, 1, 2, 6, 7, 5, 4, 8};
    enum { STACK_AND_PC = 3 << 7 };
    bool is_32_bit = state->is_32_bit;
    *unwinding = is_32_bit
                     ? (struct unwinding){.word_size = 4, .frame_register = 5, .stack_register = 4, .pc_register = 8}
                     : (struct unwinding){.word_size = 8, .frame_register = 6, .stack_register = 7, .pc_register = 16};
    unwinding->address_mask = UINT64_MAX;
    struct cursor cursor = {state->registers};
    for (size_t i = 0; i < (is_32_bit ? COUNT_OF(dwarf_32) : COUNT_OF(dwarf_64)); i++) {
        uint64_t value = state->register_mask >> i & 1 ? cursor_u64(&cursor) : 0;
        if (is_32_bit || dwarf_64[i] >= 0)
            unwinding->registers[is_32_bit ? dwarf_32[i] : dwarf_64[i]] = value;
    }
    return (state->register_mask & STACK_AND_PC) == STACK_AND_PC && !cursor.overrun;
}

/* Pointer authentication puts a signature in the bits of a return address that lie above the address space. That space
 * is from 39 to 52 bits wide, and the recording does not say which. But the loader and the vDSO are mapped near its
 * top, so the highest mapping shows its width. */
static uint64_t arm64_address_mask(const struct thread_state *state)
{
    return UINT64_MAX >> __builtin_clzll(state->highest_code_address | 1ULL << 38);
}

static bool begin_arm64(struct unwinding *unwinding, const struct thread_state *state)
{
    *unwinding = (struct unwinding){.is_arm64 = true,
                                    .word_size = 8,
                                    .frame_register = ARM64_FRAME,
                                    .stack_register = ARM64_STACK,
                                    .pc_register = ARM64_PC};
    unwinding->address_mask = arm64_address_mask(state);
    struct cursor cursor = {state->registers};
    for (size_t i = 0; i < REGISTER_COUNT; i++)
        unwinding->registers[i] = state->register_mask >> i & 1 ? cursor_u64(&cursor) : 0;
    const uint64_t stack_and_pc = 1ULL << ARM64_STACK | 1ULL << ARM64_PC;
    return (state->register_mask & stack_and_pc) == stack_and_pc && !cursor.overrun;
}

bool unwind_begin(struct unwinding *unwinding, const struct thread_state *state)
{
    if (!(state->architecture == ARCHITECTURE_ARM64 ? begin_arm64(unwinding, state) : begin_x86(unwinding, state)))
        return false;
    /* A 32-bit Arm program has unwinding tables of a kind that we do not read. Leaving out its stack stops us at its
     * leaf. */
    unwinding->stack = unwinding->is_arm64 && state->is_32_bit ? SLICE("") : state->stack;
    unwinding->stack_address = unwinding->registers[unwinding->stack_register];
    unwinding->is_exact = true;
    return true;
}

uint64_t unwind_skipped_caller(const struct thread_state *state, const struct unwind_rule *leaf_rule)
{
    struct unwinding unwinding;
    if (state->architecture != ARCHITECTURE_ARM64 || state->is_32_bit || !leaf_rule || !leaf_rule->returns_by_register)
        return 0;
    begin_arm64(&unwinding, state);
    return unwinding.registers[leaf_rule->return_register] & unwinding.address_mask;
}

static inline bool read_word(const struct unwinding *unwinding, uint64_t address, uint64_t *word)
{
    uint64_t offset = address - unwinding->stack_address;
    if (offset > unwinding->stack.size || unwinding->stack.size - offset < unwinding->word_size)
        return false;
    const char *at = unwinding->stack.data + offset;
    *word = unwinding->word_size == 8 ? cursor_u64(&(struct cursor){{at, 8}}) : cursor_u32(&(struct cursor){{at, 4}});
    return true;
}

static bool combine(unsigned atom, uint64_t *left, uint64_t right)
{
    switch (atom) {
    case DW_OP_plus:
        *left += right;
        return true;
    case DW_OP_minus:
        *left -= right;
        return true;
    case DW_OP_mul:
        *left *= right;
        return true;
    case DW_OP_and:
        *left &= right;
        return true;
    case DW_OP_shl:
        *left <<= right & 63;
        return true;
    case DW_OP_ge:
        *left = (int64_t)*left >= (int64_t)right;
        return true;
    case DW_OP_drop:
        return true;
    default:
        return false;
    }
}

/* Evaluates a DWARF expression. It knows only the operations that compilers and hand-written assembly use for PLTs,
 * signal frames and realigned stacks. */
static bool interpret(const struct unwinding *unwinding, const struct recipe *recipe, uint64_t frame_address,
                      uint64_t *result)
{
    uint64_t stack[16];
    size_t depth = 0;
    for (const Dwarf_Op *op = recipe->operations; op < recipe->operations + recipe->operation_count; op++) {
        if (depth == COUNT_OF(stack))
            return false;
        if (op->atom == DW_OP_call_frame_cfa)
            stack[depth++] = frame_address;
        else if (op->atom >= DW_OP_breg0 && op->atom < DW_OP_breg0 + REGISTER_COUNT)
            stack[depth++] = unwinding->registers[op->atom - DW_OP_breg0] + op->number;
        else if (op->atom >= DW_OP_lit0 && op->atom <= DW_OP_lit31)
            stack[depth++] = op->atom - DW_OP_lit0;
        else if (op->atom >= DW_OP_const1u && op->atom <= DW_OP_consts)
            stack[depth++] = op->number;
        else if (depth && op->atom == DW_OP_plus_uconst)
            stack[depth - 1] += op->number;
        else if (op->atom == DW_OP_deref ? !depth || !read_word(unwinding, stack[depth - 1], &stack[depth - 1])
                                         : depth-- < 2 || !combine(op->atom, &stack[depth - 1], stack[depth]))
            return false;
    }
    *result = depth ? stack[depth - 1] : 0;
    return depth > 0;
}

static inline bool follow(const struct unwinding *unwinding, const struct recipe *recipe, uint64_t frame_address,
                          uint64_t *value)
{
    uint64_t place =
        (recipe->base == FRAME_ADDRESS ? frame_address : unwinding->registers[recipe->base]) + (uint64_t)recipe->offset;
    if (recipe->operations && !interpret(unwinding, recipe, frame_address, &place))
        return false;
    if (recipe->is_value)
        *value = place;
    return recipe->is_value || read_word(unwinding, place, value);
}

static enum unwind_result follow_frame_pointer(struct unwinding *unwinding)
{
    enum { LARGEST_FRAME = 1 << 20 };
    uint64_t *registers = unwinding->registers, frame = registers[unwinding->frame_register],
             word = unwinding->word_size;
    if (frame < registers[unwinding->stack_register] || frame - registers[unwinding->stack_register] > LARGEST_FRAME)
        return UNWIND_ENDED;
    if (!read_word(unwinding, frame + word, &registers[unwinding->pc_register]) ||
        !read_word(unwinding, frame, &registers[unwinding->frame_register]))
        return UNWIND_OUT_OF_STACK;
    registers[unwinding->stack_register] = frame + 2 * word;
    registers[unwinding->pc_register] &= unwinding->address_mask;
    unwinding->is_exact = false;
    unwinding->is_stack_unknown = unwinding->is_arm64;
    return registers[unwinding->pc_register] ? UNWIND_STEPPED : UNWIND_ENDED;
}

static bool holds_word(const struct unwinding *unwinding, uint64_t address, uint64_t expected)
{
    uint64_t word;
    return read_word(unwinding, address, &word) && word == expected;
}

/* Steps out of a signal frame, or returns false if this is none. arm64's signal trampoline has no rules, so the frame
 * is recognised by what the kernel wrote there: a siginfo_t, then a ucontext_t whose vector registers have a fixed
 * header, then a frame record that repeats two of the registers. */
static bool leave_arm64_signal_frame(struct unwinding *unwinding)
{
    enum { REGISTERS_AT = 312, VECTOR_HEADER_AT = 592 };
    const uint64_t vector_header = 0x21046508001; /* FPSIMD_MAGIC and a size */
    uint64_t frame = unwinding->registers[ARM64_STACK], record = unwinding->registers[ARM64_FRAME];
    uint64_t saved[REGISTER_COUNT] = {0};
    if (!holds_word(unwinding, frame + VECTOR_HEADER_AT, vector_header))
        return false;
    for (size_t i = 0; i < REGISTER_COUNT; i++)
        read_word(unwinding, frame + REGISTERS_AT + 8 * i, &saved[i]);
    if (!holds_word(unwinding, record, saved[ARM64_FRAME]) || !holds_word(unwinding, record + 8, saved[ARM64_LINK]))
        return false;
    memcpy(unwinding->registers, saved, sizeof saved);
    unwinding->is_exact = true;
    unwinding->is_stack_unknown = false;
    return true;
}

static bool find_frame_address(const struct unwinding *unwinding, const struct unwind_rule *rule, uint64_t *address)
{
    if (!unwinding->is_stack_unknown || rule->frame_address.base != unwinding->stack_register)
        return follow(unwinding, &rule->frame_address, 0, address);
    /* The frame pointer points to where the caller's was saved, and the rule says where in the frame that is. */
    for (const struct recipe *saved = rule->saved; saved < rule->saved + rule->count; saved++) {
        if (saved->target == unwinding->frame_register && saved->base == FRAME_ADDRESS && !saved->operations) {
            *address = unwinding->registers[unwinding->frame_register] - (uint64_t)saved->offset;
            return true;
        }
    }
    return false;
}

/* On x86-64, the trampoline's frame is one word and then the return address. Some builds of Python save the frame
 * pointer in that word, and others leave it unused. */
enum unwind_result unwind_python_trampoline(struct unwinding *unwinding)
{
    uint64_t *registers = unwinding->registers, stack = registers[unwinding->stack_register];
    if (unwinding->is_arm64 || registers[unwinding->frame_register] == stack)
        return follow_frame_pointer(unwinding);
    if (!read_word(unwinding, stack + unwinding->word_size, &registers[unwinding->pc_register]))
        return UNWIND_OUT_OF_STACK;
    registers[unwinding->stack_register] = stack + 2 * (uint64_t)unwinding->word_size;
    return UNWIND_STEPPED;
}

enum unwind_result unwind_step(struct unwinding *unwinding, const struct unwind_rule *rule)
{
    if (unwinding->is_arm64 && (!rule || rule->is_signal_frame) && leave_arm64_signal_frame(unwinding))
        return UNWIND_LEFT_SIGNAL_FRAME;
    if (!rule)
        return follow_frame_pointer(unwinding);
    uint64_t *registers = unwinding->registers, frame_address, values[REGISTER_COUNT];
    /* A function that has made a call no longer has its own return address in the link register. */
    if (rule->is_outermost || (rule->returns_by_register && !unwinding->is_exact) ||
        !find_frame_address(unwinding, rule, &frame_address))
        return UNWIND_ENDED;
    for (size_t i = 0; i < rule->count; i++) {
        /* In a function's epilogue, a rule can point below the stack pointer for a register that was already restored.
         * Such a register keeps its value. */
        values[i] = registers[rule->saved[i].target];
        if (!follow(unwinding, &rule->saved[i], frame_address, &values[i]) &&
            rule->saved[i].target == rule->return_register)
            return UNWIND_OUT_OF_STACK;
    }
    uint64_t old_stack = registers[unwinding->stack_register], old_pc = registers[unwinding->pc_register];
    registers[unwinding->stack_register] = frame_address;
    for (size_t i = 0; i < rule->count; i++)
        registers[rule->saved[i].target] = values[i];
    registers[unwinding->pc_register] = registers[rule->return_register] & unwinding->address_mask;
    unwinding->is_exact = rule->is_signal_frame;
    unwinding->is_stack_unknown = false;
    bool is_stuck = registers[unwinding->stack_register] == old_stack && registers[unwinding->pc_register] == old_pc;
    if (!registers[unwinding->pc_register] || is_stuck)
        return UNWIND_ENDED;
    return rule->is_signal_frame ? UNWIND_LEFT_SIGNAL_FRAME : UNWIND_STEPPED;
}
