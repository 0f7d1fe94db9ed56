/* An ELF file's symbols, chosen as perf chooses them, and its PLT entries. */
#pragma once

#include "collapse/symbols/symbol_table.h"

#include <gelf.h>

bool elf_has_symtab(Elf *elf);

/* Fills and finishes the table, whose names then live in the files. False if there are only dynamic symbols. */
bool elf_read_symbols(Elf *code, Elf *debug, struct symbol_table *table);
