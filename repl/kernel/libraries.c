#include "repl/kernel/libraries.h"

#include "core/platform/system.h"
#include "repl/kernel/kernel.h"

#include <dlfcn.h>

struct Zmq zmq;
struct Crypto crypto;

static void *find_routine(void *library, const char *name, const char *need) {
    void *routine = library ? dlsym(library, name) : NULL;
    if (!routine) kernel_fail("notebooks need %s: %s", need, dlerror());
    return routine;
}

void load_libraries(void) {
    const char *need = "ZeroMQ (libzmq5 in Debian, zeromq in conda-forge)";
    void *library = open_library("zmq", 5, RTLD_LAZY);
#define LOAD_ZMQ(Result, name, ...) zmq.name = find_routine(library, "zmq_" #name, need);
    ZMQ_ROUTINES(LOAD_ZMQ)

    need = "OpenSSL 3 (libssl3 in Debian, openssl in conda-forge)";
    library = open_library("crypto", 3, RTLD_LAZY);
#define LOAD_CRYPTO(Result, name, ...) crypto.name = find_routine(library, #name, need);
    CRYPTO_ROUTINES(LOAD_CRYPTO)
}
