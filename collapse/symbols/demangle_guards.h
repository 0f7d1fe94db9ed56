/* A short symbol can be built to keep libiberty busy for years while it prints nothing, so that no limit on the size of
 * its output helps. These find such symbols beforehand, by their structure. */
#pragma once

#include <stdbool.h>

/* The demangled size needs its own limit, because back references let a short symbol stand for a huge name. */
enum { MAX_MANGLED_SIZE = 8 << 10, MAX_DEMANGLED_SIZE = 64 << 10 };

bool is_safe_to_demangle_rust(const char *symbol);
bool is_safe_to_demangle_cxx(const char *symbol);
