#include "core/object/worlds/reliance.h"

#include "core/object/error.h"
#include "core/object/method.h"
#include "core/object/worlds/world.h"

typedef struct {
    Type *arguments;
    Reliance reliance;
} Call;

typedef LIST(Call *) Calls;

Reliance *current_reliance;
static Reliance shared;
static Map calls_by_table, call_by_arguments;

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

static Call *watch_call(Type *arguments) {
    Call *call = NEW(Call, .arguments = arguments);
    const TypeList *given = &arguments->parameters;
    MethodTableList tables = method_tables(filing_callee(given->items, given->count));
    EACH (table, tables) {
        Calls *calls = map_get(&calls_by_table, table);
        if (!calls) map_put(&calls_by_table, table, calls = NEW_ARRAY(Calls, 1));
        PUSH(*calls, call);
        table->is_compiled_in = true;
    }
    map_put(&call_by_arguments, arguments, call);
    return call;
}

void rely_on_dispatch(Reliance *dependent, Type *arguments) {
    Call *call = map_get(&call_by_arguments, arguments);
    add_dependent(&(call ? call : watch_call(arguments))->reliance, dependent);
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
    EACH (call, *calls)
        if (signature_matches(call->arguments, signature, NULL)) break_dependents(&call->reliance);
    if (shared.is_broken) retire_broadcasts();
    shared.is_broken = false;
}

void forget_reliances(void) {
    shared = (Reliance){0};
    calls_by_table = call_by_arguments = (Map){0};
}
