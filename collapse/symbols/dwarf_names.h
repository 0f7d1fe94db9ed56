/* The full names of functions in one binary's DWARF, such as `(anonymous namespace)::Parser::run`. */
#pragma once

#include <elfutils/libdw.h>

struct dwarf_names *dwarf_names_new(void);
void dwarf_names_free(struct dwarf_names *names);

/* Of a function or an inlined call. The name may be mangled, and lasts as long as both `names` and the DWARF. */
const char *dwarf_names_of_function(struct dwarf_names *names, Dwarf_Die function);
