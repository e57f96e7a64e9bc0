#include "core/object/worlds/reliance.h"

#include "core/object/error.h"
#include "core/object/worlds/world.h"

typedef struct {
    Type *arguments;
    Reliance reliance;
} Call;

// The calls that have looked into one table.
typedef struct {
    LIST(Call *) all;
    Map by_arguments;
} Calls;

Reliance *current_reliance;
static Reliance shared;
static Map calls_by_table;

void run_relying(Reliance *reliance, void (*work)(void *context), void *context) {
    Reliance *const outer = current_reliance;
    Handler handler;
    if (!TRY(&handler)) {
        current_reliance = outer;
        raise_again();
    }
    current_reliance = reliance;
    work(context);
    handler_pop(&handler);
    current_reliance = outer;
}

static void add_dependent(Reliance *reliance, Reliance *dependent) {
    if (!dependent) dependent = &shared;
    if (reliance->dependents.count && LAST(reliance->dependents) == dependent) return;
    PUSH(reliance->dependents, dependent);
}

void rely_on(Reliance *reliance) { add_dependent(reliance ? reliance : &shared, current_reliance); }

void rely_on_dispatch(Reliance *dependent, const MethodTable *table, Type *arguments) {
    Calls *calls = map_get(&calls_by_table, table);
    if (!calls) map_put(&calls_by_table, table, calls = NEW_ARRAY(Calls, 1));
    Call *call = map_get(&calls->by_arguments, arguments);
    if (!call) {
        map_put(&calls->by_arguments, arguments, call = NEW(Call, .arguments = arguments));
        PUSH(calls->all, call);
    }
    add_dependent(&call->reliance, dependent);
}

static void break_dependents(Reliance *first) {
    LIST(Reliance *) waiting = {0};
    PUSH(waiting, first);
    while (waiting.count) {
        Reliance *reliance = waiting.items[--waiting.count];
        EACH (dependent, reliance->dependents) PUSH(waiting, dependent);
        *reliance = (Reliance){.is_broken = true};
    }
}

void break_reliance_on(const MethodTable *table, Type *signature) {
    const Calls *calls = map_get(&calls_by_table, table);
    if (!calls) return;
    EACH (call, calls->all)
        if (signature_matches(call->arguments, signature, NULL)) break_dependents(&call->reliance);
    if (shared.is_broken) retire_broadcasts();
    shared.is_broken = false;
}

void forget_reliances(void) {
    shared = (Reliance){0};
    calls_by_table = (Map){0};
}
