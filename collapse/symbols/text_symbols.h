/* Symbols that come as text: the kernel's kallsyms, and the perf maps that JITs write. */
#pragma once

#include "collapse/symbols/binary.h"

/* A module's symbol is named as in kallsyms: `name<tab>[module]`. */
void load_kernel_symbols(struct binary *binary);
void load_jit_symbols(struct binary *binary);

/* Whether the recording says that it was made under the kernel release that is running now. */
bool is_running_release(const struct binaries *store);
