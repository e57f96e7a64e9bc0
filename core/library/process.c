// The process and its machine: settings, clocks, memory, and the end of the program.
#include "core/library/io.h"
#include "core/library/library.h"
#include "core/object/builtin.h"
#include "core/object/call.h"
#include "core/object/error.h"
#include "core/platform/processor.h"
#include "core/platform/system.h"

#include <errno.h>
#include <gc.h>
#include <limits.h>
#include <pwd.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum { NANOSECONDS_PER_SECOND = 1000000000, NANOSECONDS_PER_MILLISECOND = 1000000 };

BUILTIN(environment_get) {
    const char *value = getenv(expect_c_string(arguments[0]));
    return value ? string_from(value) : nothing_value;
}

// environment_set(name, value) removes the variable if the value is `nothing`.
BUILTIN(environment_set) {
    const char *name = expect_c_string(arguments[0]);
    bool removes = arguments[1]->type == nothing_value->type;
    if ((removes ? unsetenv(name) : setenv(name, expect_c_string(arguments[1]), true)) != 0)
        raise_system_error("setting the environment variable \"%s\"", name);
    return nothing_value;
}

// Each is "name=value".
BUILTIN(environment_entries) {
    ValueList entries = {0};
    for (char **entry = environ; entry && *entry; entry++) PUSH(entries, string_from(*entry));
    return &vector_new(types.string, entries.items, entries.count)->header;
}

BUILTIN(process_id) { return box_int(getpid()); }

BUILTIN(host_name) {
    char name[HOST_NAME_MAX + 1];
    if (gethostname(name, sizeof name) != 0) raise_system_error("finding the host's name");
    return string_from(name);
}

// The user's name and home folder.
BUILTIN(user_account) {
    const struct passwd *account = getpwuid(geteuid());
    if (!account) raise_message("ErrorException", "the system has no account for this user");
    return tuple_new((Value *[]){string_from(account->pw_name), string_from(account->pw_dir)}, 2);
}

BUILTIN(processor_count) { return box_int(allowed_cores()); }

BUILTIN(architecture_name) { return string_from(processor_architecture); }

BUILTIN(peak_memory) { return box_int((int64_t)peak_resident_memory()); }

BUILTIN(system_error_text) { return string_from(strerror((int)expect_int(arguments[0]))); }

static int64_t read_clock(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * NANOSECONDS_PER_SECOND + now.tv_nsec;
}

BUILTIN(clock_nanoseconds) {
    return box_int(read_clock(expect_bool(arguments[0]) ? CLOCK_MONOTONIC : CLOCK_REALTIME));
}

// What was printed is shown first.
BUILTIN(sleep_nanoseconds) {
    const int64_t longest = (int64_t)MILLISECONDS_BETWEEN_POLLS * NANOSECONDS_PER_MILLISECOND;
    int64_t wanted = expect_int(arguments[0]), start = read_clock(CLOCK_MONOTONIC);
    flush_output();
    for (int64_t left = wanted; left > 0; left = wanted - (read_clock(CLOCK_MONOTONIC) - start)) {
        nanosleep(&(struct timespec){.tv_nsec = left < longest ? left : longest}, NULL);
        check_stack();
    }
    return nothing_value;
}

BUILTIN(entropy) {
    uint64_t bits;
    if (getentropy(&bits, sizeof(bits)) != 0)
        raise_message("ErrorException", "cannot seed random numbers: %s", strerror(errno));
    return box_bits(types.uint64, bits);
}

BUILTIN(collect_garbage) {
    GC_gcollect();
    return nothing_value;
}

// The collector times itself only from the first call on.
BUILTIN(collection_milliseconds) {
    GC_start_performance_measurement();
    return box_int((int64_t)GC_get_full_gc_total_time());
}

// Gives the earlier state. The collector counts its calls, so it is told only of a change.
BUILTIN(allow_collection) {
    bool was_allowed = !GC_is_disabled();
    if (expect_bool(arguments[0]) != was_allowed) (was_allowed ? GC_disable : GC_enable)();
    return box_bool(was_allowed);
}

// It stays NULL in most programs, which then end without loading any of the prelude.
static Value *exit_handler;

BUILTIN(set_exit_handler) {
    exit_handler = arguments[0];
    return nothing_value;
}

// process_finish(status) does what must come before the process ends.
BUILTIN(process_finish) {
    if (exit_handler) CALL(exit_handler, arguments[0]);
    close_open_files();
    return nothing_value;
}

BUILTIN(process_exit) { exit((int)expect_int(arguments[0])); }

void process_define_builtins(void) {
    static const BuiltinSpec specs[] = {
        {"environment_get", environment_get, 1, 1, BUILTIN_EFFECTFUL},
        {"environment_set", environment_set, 2, 2, BUILTIN_EFFECTFUL},
        {"environment_entries", environment_entries, 0, 0, BUILTIN_EFFECTFUL},
        {"process_id", process_id, 0, 0, BUILTIN_EFFECTFUL},
        {"host_name", host_name, 0, 0, BUILTIN_EFFECTFUL},
        {"user_account", user_account, 0, 0, BUILTIN_EFFECTFUL},
        {"processor_count", processor_count, 0, 0, BUILTIN_EFFECTFUL},
        {"architecture_name", architecture_name, 0, 0, BUILTIN_EFFECTFUL},
        {"peak_memory", peak_memory, 0, 0, BUILTIN_EFFECTFUL},
        {"system_error_text", system_error_text, 1, 1, BUILTIN_EFFECTFUL},
        {"clock_nanoseconds", clock_nanoseconds, 1, 1, BUILTIN_EFFECTFUL},
        {"sleep_nanoseconds", sleep_nanoseconds, 1, 1, BUILTIN_ACTS_OUTSIDE},
        {"entropy", entropy, 0, 0, BUILTIN_EFFECTFUL},
        {"collect_garbage", collect_garbage, 0, 0, BUILTIN_EFFECTFUL},
        {"collection_milliseconds", collection_milliseconds, 0, 0, BUILTIN_EFFECTFUL},
        {"allow_collection", allow_collection, 1, 1, BUILTIN_EFFECTFUL},
        {"set_exit_handler", set_exit_handler, 1, 1, BUILTIN_EFFECTFUL},
        {"process_finish", process_finish, 1, 1, BUILTIN_ACTS_OUTSIDE},
        {"process_exit", process_exit, 1, 1, BUILTIN_ACTS_OUTSIDE},
    };
    builtins_define(specs, COUNT(specs));
}
