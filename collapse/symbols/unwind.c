#include "collapse/symbols/unwind.h"

#include "core/cursor.h"
#include "core/map.h"

#include <dwarf.h>
#include <elfutils/libdw.h>

/* How to get a value. Nearly all are at an offset from something, and skip the interpreter. */
struct recipe {
    int64_t offset;
    const Dwarf_Op *operations; /* libdw's, or NULL */
    uint16_t operation_count;
    uint8_t target, base; /* registers; a base of REGISTER_COUNT is the frame's address */
    bool is_value;        /* and not the address where it is saved */
};

struct unwind_rule {
    struct recipe frame_address;
    bool is_signal_frame, is_outermost;
    size_t count;
    struct recipe saved[];
};

struct unwind_rules {
    Dwarf_CFI *eh_frame;
    struct map places; /* by address, from 1 */
    VEC(struct unwind_rule *) rules;
};

bool unwind_begin(struct unwinding *unwinding, bool is_32_bit, uint64_t mask, struct slice registers,
                  struct slice stack)
{
    /* By perf's numbers: ax bx cx dx si di bp sp ip, seven that do not matter, and r8 to r15. */
    static const int8_t dwarf_64[] = {0,  3,  2,  1,  4, 5, 6,  7,  16, -1, -1, -1,
                                      -1, -1, -1, -1, 8, 9, 10, 11, 12, 13, 14, 15};
    static const int8_t dwarf_32[] = {0, 3, 1, 2, 6, 7, 5, 4, 8};
    enum { STACK_AND_PC = 3 << 7 };
    *unwinding = is_32_bit ? (struct unwinding){{0}, 4, 5, 4, 8} : (struct unwinding){{0}, 8, 6, 7, 16};
    struct cursor cursor = {registers};
    for (size_t i = 0; i < (is_32_bit ? COUNT_OF(dwarf_32) : COUNT_OF(dwarf_64)); i++) {
        uint64_t value = mask >> i & 1 ? cursor_u64(&cursor) : 0;
        if (is_32_bit || dwarf_64[i] >= 0)
            unwinding->registers[is_32_bit ? dwarf_32[i] : dwarf_64[i]] = value;
    }
    unwinding->stack = stack;
    unwinding->stack_address = unwinding->registers[unwinding->stack_register];
    unwinding->is_exact = true;
    return (mask & STACK_AND_PC) == STACK_AND_PC && !cursor.overrun;
}

static bool read_word(const struct unwinding *unwinding, uint64_t address, uint64_t *word)
{
    uint64_t offset = address - unwinding->stack_address;
    if (offset > unwinding->stack.size || unwinding->stack.size - offset < unwinding->word_size)
        return false;
    struct cursor cursor = {slice_from(unwinding->stack, offset)};
    *word = unwinding->word_size == 8 ? cursor_u64(&cursor) : cursor_u32(&cursor);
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

/* The operations that compilers and hand-written assembly use for PLTs, signal frames and realigned stacks. */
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
    uint64_t place = (recipe->base == REGISTER_COUNT ? frame_address : unwinding->registers[recipe->base]) +
                     (uint64_t)recipe->offset;
    if (recipe->operations && !interpret(unwinding, recipe, frame_address, &place))
        return false;
    if (recipe->is_value)
        *value = place;
    return recipe->is_value || read_word(unwinding, place, value);
}

static enum unwind_result follow_frame_pointer(struct unwinding *unwinding)
{
    uint64_t *registers = unwinding->registers, frame = registers[unwinding->frame_register],
             word = unwinding->word_size;
    if (frame < registers[unwinding->stack_register] || frame - registers[unwinding->stack_register] > 1 << 20)
        return UNWIND_ENDED;
    if (!read_word(unwinding, frame + word, &registers[unwinding->pc_register]) ||
        !read_word(unwinding, frame, &registers[unwinding->frame_register]))
        return UNWIND_OUT_OF_STACK;
    registers[unwinding->stack_register] = frame + 2 * word;
    unwinding->is_exact = false;
    return registers[unwinding->pc_register] ? UNWIND_STEPPED : UNWIND_ENDED;
}

enum unwind_result unwind_step(struct unwinding *unwinding, const struct unwind_rule *rule)
{
    if (!rule)
        return follow_frame_pointer(unwinding);
    uint64_t *registers = unwinding->registers, frame_address, values[REGISTER_COUNT];
    if (rule->is_outermost || !follow(unwinding, &rule->frame_address, 0, &frame_address))
        return UNWIND_ENDED;
    for (size_t i = 0; i < rule->count; i++) {
        /* In an epilogue a rule can point below the stack, for a register that is already restored. */
        values[i] = registers[rule->saved[i].target];
        if (!follow(unwinding, &rule->saved[i], frame_address, &values[i]) &&
            rule->saved[i].target == unwinding->pc_register)
            return UNWIND_OUT_OF_STACK;
    }
    uint64_t old_stack = registers[unwinding->stack_register], old_pc = registers[unwinding->pc_register];
    registers[unwinding->stack_register] = frame_address;
    for (size_t i = 0; i < rule->count; i++)
        registers[rule->saved[i].target] = values[i];
    unwinding->is_exact = rule->is_signal_frame;
    bool is_stuck = registers[unwinding->stack_register] == old_stack && registers[unwinding->pc_register] == old_pc;
    return registers[unwinding->pc_register] && !is_stuck ? UNWIND_STEPPED : UNWIND_ENDED;
}

static struct recipe recipe_of(const Dwarf_Op *operations, size_t count, bool is_value)
{
    struct recipe recipe = {.base = REGISTER_COUNT, .is_value = is_value};
    if (operations[count - 1].atom == DW_OP_stack_value) {
        recipe.is_value = true;
        count--;
    }
    unsigned first = operations[0].atom;
    if (first == DW_OP_call_frame_cfa && (count == 1 || (count == 2 && operations[1].atom == DW_OP_plus_uconst))) {
        recipe.offset = count == 2 ? (int64_t)operations[1].number : 0;
    } else if (count == 1 && (first == DW_OP_bregx || first == DW_OP_regx)) {
        recipe.base = (uint8_t)MIN(operations[0].number, REGISTER_COUNT);
        recipe.offset = first == DW_OP_bregx ? (int64_t)operations[0].number2 : 0;
        recipe.is_value |= first == DW_OP_regx;
    } else {
        recipe.operations = operations;
        recipe.operation_count = (uint16_t)count;
    }
    return recipe;
}

static struct unwind_rule *compile(Dwarf_Frame *frame)
{
    Dwarf_Op *operations, scratch[3];
    size_t count;
    if (dwarf_frame_cfa(frame, &operations, &count) != 0 || !count)
        return NULL;
    struct unwind_rule *rule = alloc_zeroed(1, sizeof *rule + REGISTER_COUNT * sizeof(struct recipe));
    int return_register = dwarf_frame_info(frame, NULL, NULL, &rule->is_signal_frame);
    rule->frame_address = recipe_of(operations, count, true);
    rule->is_outermost = true;
    for (int target = 0; target <= return_register && target < REGISTER_COUNT; target++) {
        if (dwarf_frame_register(frame, target, scratch, &operations, &count) != 0 || !count)
            continue;
        struct recipe recipe = recipe_of(operations, count, false);
        recipe.target = (uint8_t)target;
        if (recipe.operations != scratch)
            rule->saved[rule->count++] = recipe;
        rule->is_outermost &= target != return_register;
    }
    return alloc_resize(rule, 1, sizeof *rule + rule->count * sizeof(struct recipe));
}

static struct unwind_rule *look_up(struct binary *binary, uint64_t address)
{
    Dwarf_Frame *frame = NULL;
    Dwarf_CFI *table = binary->unwind_rules->eh_frame;
    if (!table || dwarf_cfi_addrframe(table, address, &frame) != 0) {
        /* Go's binaries, and those built without exceptions, keep their rules with the debugging information. */
        table = binary_dwarf(binary) ? dwarf_getcfi(binary_dwarf(binary)) : NULL;
        if (!table || dwarf_cfi_addrframe(table, address, &frame) != 0)
            return NULL;
    }
    struct unwind_rule *rule = compile(frame);
    free(frame);
    return rule;
}

const struct unwind_rule *unwind_rule_at(struct binary *binary, uint64_t address)
{
    if (!binary->code)
        return NULL;
    pthread_mutex_lock(&binary->lock);
    if (!binary->unwind_rules) {
        binary->unwind_rules = NEW(struct unwind_rules);
        binary->unwind_rules->eh_frame = dwarf_getcfi_elf(binary->code);
    }
    struct unwind_rules *known = binary->unwind_rules;
    if (!map_get(&known->places, address)) {
        struct unwind_rule *rule = look_up(binary, address);
        VEC_NEXT(known->rules) = rule;
        map_put(&known->places, address, (uint32_t)known->rules.count);
    }
    const struct unwind_rule *rule = known->rules.items[map_get(&known->places, address) - 1];
    pthread_mutex_unlock(&binary->lock);
    return rule;
}

void unwind_rules_free(struct unwind_rules *rules)
{
    if (!rules)
        return;
    VEC_EACH(rule, rules->rules)
        free(*rule);
    free(rules->rules.items);
    map_free(&rules->places);
    dwarf_cfi_end(rules->eh_frame);
    free(rules);
}
