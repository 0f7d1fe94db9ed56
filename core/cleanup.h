/* Temporary files that must go even if a signal or lack of memory ends the program. For the main thread. */
#pragma once

/* `path` must stay valid until it is forgotten. */
void cleanup_watch(const char *path);
void cleanup_forget(const char *path);

/* Removes the watched files. Safe in a signal handler. */
void cleanup_now(void);
