/* The kernel's symbols, from kallsyms, if they can be shown to be those of the kernel that was recorded. */
#pragma once

#include "collapse/symbols/binary.h"

/* Fills the binary's symbols, or sets its `problem`. A module's symbol is named as in kallsyms: `name<tab>[module]`. */
void load_kernel_symbols(struct binary *binary);
