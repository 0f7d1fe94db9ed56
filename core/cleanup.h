/* Removes temporary files when a signal or a lack of memory ends the program. Only the main thread may watch and forget
 * files. */
#pragma once

/* cleanup_watch() installs the signal handlers. It borrows `path` until cleanup_forget() gets the same pointer. */
void cleanup_watch(const char *path);
void cleanup_forget(const char *path);

/* Removes the watched files. Safe in a signal handler. */
void cleanup_now(void);
