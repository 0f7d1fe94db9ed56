#include "collapse/formats/java/thread_state.h"

struct clue {
    const char *text, *state;
};

struct slice java_state_in_header(struct slice details)
{
    static const struct clue clues[] = {
        {" runnable", "RUNNABLE"},
        {" waiting on condition", "WAITING"},
        {" in Object.wait()", "WAITING"},
        {" waiting for monitor entry", "BLOCKED"},
        {" sleeping", "TIMED_WAITING"},
        {" RUNNABLE", "RUNNABLE"},
        {" TIMED_WAITING", "TIMED_WAITING"},
        {" WAITING", "WAITING"},
        {" BLOCKED", "BLOCKED"},
    };
    for (size_t i = 0; i < COUNT_OF(clues); i++)
        if (slice_holds(details, clues[i].text))
            return slice_of(clues[i].state);
    return SLICE("");
}

static bool is_service_thread(struct slice name)
{
    static const char *const names[] = {" CompilerThread", "Signal Dispatcher", "Service Thread", "Attach Listener"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (slice_holds(name, names[i]))
            return true;
    return false;
}

struct slice java_true_state(const struct java_thread *thread)
{
    /* A thread is waiting if the name of its leaf method ends in one of these. */
    static const struct clue waits[] = {
        {".waitForReferencePendingList", "BACKGROUND"},
        {".takeVirtualThreadListToUnblock", "BACKGROUND"},
        {".waitForProcessExit0", "WAITING"},
        {"Process.waitForProcessExit", "WAITING"},
        {"epollWait", "WAITING"},
        {"epollWait0", "WAITING"},
        {"EPoll.wait", "WAITING"},
        {"KQueue.poll", "WAITING"},
        {".kevent0", "WAITING"},
        {".keventWait", "WAITING"},
        {".poll0", "WAITING"},
        {"WatchService.poll", "WAITING"},
        {"Unsafe.park", "WAITING"},
        {"VirtualThread.park", "WAITING"},
        {"VirtualThread.parkNanos", "TIMED_WAITING"},
        {"Object.wait0", "WAITING"},
        {"Thread.sleep0", "TIMED_WAITING"},
        {"Thread.sleepNanos0", "TIMED_WAITING"},
        {"socketAccept", "NETWORK"},
        {"socketConnect", "NETWORK"},
        {"socketRead0", "NETWORK"},
        {".accept0", "NETWORK"},
        {".receive0", "NETWORK"},
        {"Net.accept", "NETWORK"},
        {"Net.connect0", "NETWORK"},
        {"Net.poll", "NETWORK"},
        {"SocketDispatcher.read0", "NETWORK"},
        {"SocketDispatcher.readv0", "NETWORK"},
    };
    if (thread->state.size && !slice_is(thread->state, "RUNNABLE"))
        return thread->state;
    if (is_service_thread(thread->name))
        return SLICE("BACKGROUND");
    struct slice leaf = thread->innermost[0];
    for (size_t i = 0; i < COUNT_OF(waits); i++)
        if (slice_ends(leaf, waits[i].text))
            return slice_of(waits[i].state);
    /* Up to JDK 11, one native method reads both sockets and files, so its caller tells which it is. */
    bool reads_socket = slice_ends(leaf, ".read0") && slice_ends(thread->innermost[1], "SocketDispatcher.read");
    return reads_socket ? SLICE("NETWORK") : SLICE("RUNNABLE");
}
