#include "collapse/symbols/unwind_rules.h"

#include "collapse/symbols/elf_symbols.h"
#include "core/map.h"
#include "core/names.h"
#include "core/parallel.h"

#include <dwarf.h>

struct unwind_rules {
    Dwarf_CFI *eh_frame;
    struct map places; /* from an address to the index of its rule in `rules`, plus 1 */
    /* All the functions of a program share a few hundred different rules. Keeping one copy of each lets them stay in
     * the processor's cache. `keys` interns each rule's contents, and so numbers the rules. */
    struct names *keys;
    VEC(struct unwind_rule *) rules; /* by key */
};

static struct recipe recipe_of(const Dwarf_Op *operations, size_t count, bool is_value)
{
    struct recipe recipe = {.base = FRAME_ADDRESS, .is_value = is_value};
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

static struct unwind_rule *compile(Dwarf_Frame *frame, int last_register)
{
    Dwarf_Op *operations, scratch[3];
    size_t count;
    if (dwarf_frame_cfa(frame, &operations, &count) != 0 || !count)
        return NULL;
    struct unwind_rule *rule = alloc_zeroed(1, sizeof *rule + REGISTER_COUNT * sizeof(struct recipe));
    int return_register = dwarf_frame_info(frame, NULL, NULL, &rule->is_signal_frame);
    rule->frame_address = recipe_of(operations, count, true);
    rule->is_outermost = true;
    if (return_register < 0 || return_register >= REGISTER_COUNT)
        return rule;
    rule->return_register = (uint8_t)return_register;
    for (int target = 0; target <= last_register || target <= return_register; target++) {
        if (dwarf_frame_register(frame, target, scratch, &operations, &count) != 0)
            continue;
        /* When libdw gives no operations, a null pointer means that the register is unchanged, and any other pointer
         * means that its value is lost. */
        if (target == return_register && !count && !operations) {
            rule->returns_by_register = true;
            rule->is_outermost = false;
        }
        if (!count)
            continue;
        struct recipe recipe = recipe_of(operations, count, false);
        recipe.target = (uint8_t)target;
        if (recipe.operations != scratch)
            rule->saved[rule->count++] = recipe;
        rule->is_outermost &= target != return_register;
    }
    return alloc_resize(rule, 1, sizeof *rule + rule->count * sizeof(struct recipe));
}

/* Linkers write no rules for the PLT of arm64, whose entries touch neither the stack nor the link register. */
static struct unwind_rule *arm64_plt_rule(const struct binary *binary, uint64_t address)
{
    const struct symbol *symbol = symbol_table_find(&binary->symbols, address);
    if (!symbol || !slice_ends(slice_of(symbol->name), "@plt"))
        return NULL;
    struct unwind_rule *rule = NEW(struct unwind_rule);
    rule->frame_address = (struct recipe){.base = ARM64_STACK, .is_value = true};
    rule->returns_by_register = true;
    rule->return_register = ARM64_LINK;
    return rule;
}

/* Opening the debugging information unpacks all of it, which is worth avoiding when it holds no rules. */
static bool has_debug_frame(const struct binary *binary)
{
    return binary->dwarf || elf_section_named(binary->debug, ".debug_frame") ||
           elf_section_named(binary->debug, ".zdebug_frame");
}

static struct unwind_rule *look_up(struct binary *binary, uint64_t address)
{
    const Elf64_Ehdr *header = elf64_getehdr(binary->code);
    bool is_arm64 = header && header->e_machine == EM_AARCH64;
    Dwarf_Frame *frame = NULL;
    Dwarf_CFI *table = binary->unwind_rules->eh_frame;
    if (!table || dwarf_cfi_addrframe(table, address, &frame) != 0) {
        /* Go's binaries, and those built without exceptions, keep their rules with the debugging information. */
        table = has_debug_frame(binary) && binary_dwarf(binary) ? dwarf_getcfi(binary_dwarf(binary)) : NULL;
        if (!table || dwarf_cfi_addrframe(table, address, &frame) != 0)
            return is_arm64 ? arm64_plt_rule(binary, address) : NULL;
    }
    struct unwind_rule *rule = compile(frame, is_arm64 ? ARM64_LINK : 0);
    free(frame);
    return rule;
}

static void add_recipe_to_key(struct buffer *key, const struct recipe *recipe)
{
    const uint64_t fields[] = {(uint64_t)recipe->offset, (uintptr_t)recipe->operations, recipe->target, recipe->base,
                               recipe->is_value};
    buffer_add(key, (struct slice){(const char *)fields, sizeof fields});
}

/* Takes ownership of a rule, which may be NULL, and frees it if an equal one is known. Returns its index in `rules`,
 * plus 1. */
static uint32_t keep_rule(struct unwind_rules *known, struct unwind_rule *rule)
{
    struct buffer key = {0};
    if (rule) {
        const uint8_t fields[] = {rule->is_signal_frame, rule->is_outermost, rule->returns_by_register,
                                  rule->return_register};
        buffer_add(&key, (struct slice){(const char *)fields, sizeof fields});
        add_recipe_to_key(&key, &rule->frame_address);
        for (size_t i = 0; i < rule->count; i++)
            add_recipe_to_key(&key, &rule->saved[i]);
    }
    uint32_t place = names_intern(known->keys, buffer_slice(&key));
    if (place > known->rules.count)
        VEC_NEXT(known->rules) = rule;
    else
        free(rule);
    buffer_free(&key);
    return place;
}

const struct unwind_rule *unwind_rule_at(struct binary *binary, uint64_t address)
{
    if (!binary->code)
        return NULL;
    parallel_lock_briefly(&binary->lock);
    if (!binary->unwind_rules) {
        binary->unwind_rules = NEW(struct unwind_rules);
        binary->unwind_rules->keys = names_new();
        binary->unwind_rules->eh_frame = dwarf_getcfi_elf(binary->code);
    }
    struct unwind_rules *known = binary->unwind_rules;
    uint32_t place = map_get(&known->places, address);
    if (!place)
        map_put(&known->places, address, place = keep_rule(known, look_up(binary, address)));
    const struct unwind_rule *rule = known->rules.items[place - 1];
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
    names_free(rules->keys);
    dwarf_cfi_end(rules->eh_frame);
    free(rules);
}
