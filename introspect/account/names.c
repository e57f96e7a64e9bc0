// What a listing calls each operand and destination. No two arrays share a name, in any of its
// loops.
//
//     out .= sort(x .+ 1) .* x[1:end]    tmp1[i] = x[i] + 1
//                                        out[i] = tmp2[i] * x[1:end][i]    or x_2, as an identifier
//
// The user's variables choose first. A name that we make up is none that the user's code has.
#include "backends/portable/code.h"
#include "core/object/module.h"
#include "core/syntax/spelling.h"
#include "introspect/account/inspection.h"
#include "introspect/account/spot.h"

enum { LONGEST_NAME = 24 };

// An operand or the destination of a stage.
typedef struct {
    Stage *stage;
    size_t position;
    const Term *term; // NULL for the destination
    Span span;        // of the code that gives it
    const Ast *node;
    Value *value; // NULL if it is unknown
    Name name;
} Slot;

typedef struct {
    const Inspection *inspection;
    Naming naming;
    LIST(Slot *) arrays, others;
    Map holders; // from a name to the first array that took it
    Map words;   // of the user's code
    int temporaries;
} Namings;

static bool is_new_result(const Slot *slot) { return !slot->term && slot->stage->allocates; }

static bool is_variable(const Slot *slot) {
    return slot->node && slot->node->kind == AST_NAME && !is_new_result(slot);
}

static Value *destination_value(const Stage *stage) {
    if (stage->job) return job_destination(stage->job)->value;
    return stage->run && !stage->allocates ? stage->run->call.items[1]->value : NULL;
}

static Slot *slot_new(Stage *stage, size_t position) {
    const Expression *expression = &stage->expression;
    Slot *slot = NEW(Slot, stage, position, .span = stage->spans[position]);
    if (position < expression->tree->terms.count)
        slot->term = expression->tree->terms.items[position];
    slot->value = slot->term ? expression->values[position] : destination_value(stage);
    if (slot->term && slot->term->kind == TERM_CALL) {
        const Site *site = expression->sites[position];
        slot->span = site && is_users_span(site->callee) ? site->callee : (Span){0};
    }
    slot->node = syntax_at(slot->span);
    return slot;
}

static bool is_same_place(const Stage *one, Span here, const Stage *other, Span there) {
    return here.source && one->operation->caller == other->operation->caller &&
           span_contains(here, there) && span_contains(there, here);
}

// Of several loops for one piece of code, as in `x + y + z`, the last gives its value, and
// each reads the one before through an operand that is written nowhere.
static bool reads_result(const Slot *operand, const Slot *result) {
    if (!operand->term || !is_new_result(result) || operand->term->type != result->stage->type)
        return false;
    if (!operand->span.source && !operand->value)
        return operand->stage->operation == result->stage->operation &&
               operand->stage->number == result->stage->number + 1 && !operand->term->place;
    if (!is_same_place(result->stage, result->stage->span, operand->stage, operand->span))
        return false;
    const Stage *maker = NULL;
    EACH (stage, operand->stage->inspection->stages)
        if (is_same_place(stage, stage->span, operand->stage, operand->span)) maker = stage;
    return maker == result->stage && maker != operand->stage;
}

// A loop's result is only a stand-in, and some operands have only a type, so the code may have to
// tell.
static bool is_same_array(const Slot *one, const Slot *other) {
    if (reads_result(one, other) || reads_result(other, one)) return true;
    if (one->value && other->value) return values_identical(one->value, other->value);
    return is_variable(one) && is_variable(other) &&
           one->stage->operation->caller == other->stage->operation->caller &&
           strcmp(one->node->text, other->node->text) == 0;
}

// The first name in the text, which is moved past it.
static Name take_identifier(const char **text) {
    for (const char *next = *text; *next; next += measure_number(next) ? measure_number(next) : 1) {
        if (*next == '@') next += 1 + measure_name(next + 1);
        if (!*next) break;
        *text = next + measure_name(next);
        if (*text > next) return intern_bytes(next, (size_t)(*text - next));
    }
    return NULL;
}

static Name first_identifier(const Slot *slot) {
    if (slot->node && (slot->node->kind == AST_DECLARATION || slot->node->kind == AST_STRING))
        return NULL;
    return take_identifier(&(const char *){brief(slot->span)});
}

static void note_words(Namings *namings, const char *code) {
    for (Name word; (word = take_identifier(&code));) map_put(&namings->words, word, word);
}

static Value *global_named(const Namings *namings, Name name) {
    Module *module = namings->inspection->module ? namings->inspection->module : main_module;
    const Binding *global = map_get(&module->bindings_by_name, name);
    return global ? global->value : NULL;
}

static bool is_users_word(const Namings *namings, Name name) {
    const Value *global = global_named(namings, name);
    return map_get(&namings->words, name) || (global && is_array_type(global->type));
}

// A fused loop has lost the calls that passed its operands on, so only their memory tells which of
// the expression's globals they lie in.
static Name global_around(const Namings *namings, const Slot *slot) {
    const char *code = namings->inspection->source;
    const Array *data =
        namings->inspection->is_fused ? slot->stage->job->operands[slot->position].data : NULL;
    for (Name word; data && (word = take_identifier(&code));) {
        const Value *global = global_named(namings, word);
        if (global && type_is_array(global->type) &&
            ((const Array *)global)->storage == data->storage)
            return word;
    }
    return NULL;
}

// The code itself, if it is short. NULL if a name has to be made for it.
static const char *as_written(const Namings *namings, const Slot *slot) {
    const char *text = brief(slot->span);
    const Ast *node = slot->node;
    if (namings->naming != NAMES_AS_WRITTEN || !node || strlen(text) > LONGEST_NAME) return NULL;
    bool is_operation = node->kind == AST_MACRO || node->kind == AST_DECLARATION ||
                        (node->flags & AST_OPERATOR && text[strlen(text) - 1] != '\'');
    return is_operation ? format("(%s)", text) : text;
}

// A nest has such names for its indices, counts and corners.
static Name unreserved(const char *name) {
    bool is_reserved = strchr("ijkln", name[0]) && !name[1 + strspn(name + 1, "0123456789")];
    return intern(is_reserved ? format("%s_", name) : name);
}

// Two names may be one in a language that has only ASCII.
static Name key_of(const Namings *namings, Name name) {
    return namings->naming == NAMES_AS_WRITTEN ? name : intern(identifier(name));
}

// Each parameter of a function needs its own identifier, even for one array.
static bool is_free(const Namings *namings, const Slot *slot, Name name) {
    const Slot *holder = map_get(&namings->holders, key_of(namings, name));
    if (!holder) return true;
    if (!is_same_array(holder, slot)) return false;
    const Stage *stage = slot->stage;
    for (size_t i = 0; i <= stage->expression.tree->terms.count; i++)
        if (namings->naming == NAMES_AS_IDENTIFIERS && stage->names[namings->naming][i] == name)
            return false;
    return true;
}

static bool claim_name(Namings *namings, Slot *slot, Name name) {
    if (slot->name || !is_free(namings, slot, name)) return false;
    if (!map_get(&namings->holders, key_of(namings, name)))
        map_put(&namings->holders, key_of(namings, name), slot);
    slot->name = slot->stage->names[namings->naming][slot->position] = name;
    return true;
}

static void offer_invented(Namings *namings, Slot *slot, const char *name) {
    if (!is_users_word(namings, intern(name))) claim_name(namings, slot, intern(name));
}

static void number_after(Namings *namings, Slot *slot, const char *stem) {
    for (int k = 2; !slot->name; k++) offer_invented(namings, slot, format("%s_%d", stem, k));
}

// The variable that `x`, `x[2:end]`, `x'`, `x.weights` or `@view x[:, 1]` is taken from.
static Name stem_of(const Slot *slot) {
    const Ast *node = slot->node;
    bool is_adjoint = node && node->kind == AST_CALL && node->children.items[0]->kind == AST_NAME &&
                      strcmp(node->children.items[0]->text, "'") == 0;
    bool is_part = node && (node->kind == AST_NAME || node->kind == AST_INDEX ||
                            node->kind == AST_FIELD || node->kind == AST_MACRO);
    return is_adjoint || is_part ? first_identifier(slot) : NULL;
}

// What the library makes of the one argument of `diff(h)` is named after `h`.
static Name stem_of_argument(const Slot *slot) {
    const Spot *call = slot->term && !slot->span.source ? spot_at(slot->stage->span) : NULL;
    if (!spot_is(call, AST_CALL) || spot_arguments(call).count != 1) return NULL;
    const Ast *argument = spot_arguments(call).items[0]->node;
    return stem_of(&(Slot){.span = argument->span, .node = argument});
}

// The second `x` of `x .* x` is `x_2`, and not what another function calls that array.
static bool is_repeated_variable(const Namings *namings, const Slot *slot) {
    EACH (other, namings->arrays)
        if (other->stage == slot->stage && other->name && is_variable(slot) &&
            namings->naming == NAMES_AS_IDENTIFIERS && is_same_array(other, slot))
            return true;
    return false;
}

static void name_array(Namings *namings, Slot *slot, bool is_last_result) {
    bool is_repeated = is_repeated_variable(namings, slot);
    EACH (other, namings->arrays)
        if (!slot->name && !is_repeated && other->name && is_same_array(other, slot))
            claim_name(namings, slot, other->name);
    if (slot->name) return;
    if (as_written(namings, slot)) claim_name(namings, slot, unreserved(as_written(namings, slot)));
    Name global = global_around(namings, slot), stem = stem_of(slot);
    if (global && global_named(namings, global) == slot->value)
        claim_name(namings, slot, unreserved(global));
    if (!stem) stem = global ? global : stem_of_argument(slot);
    if (stem) {
        number_after(namings, slot, stem);
    } else if (!slot->term && slot->stage->plan && slot->stage->plan->reduction) {
        offer_invented(namings, slot, "total");
        number_after(namings, slot, "total");
    } else if (is_last_result) {
        offer_invented(namings, slot, "out");
        offer_invented(namings, slot, "result");
    } else if (slot->term && !first_identifier(slot)) {
        offer_invented(namings, slot, "x");
        number_after(namings, slot, "x");
    }
    while (!slot->name) offer_invented(namings, slot, format("tmp%d", ++namings->temporaries));
}

// A scalar's name is its own within a loop, and no array's. `texts` has those of that loop.
static void name_other(const Namings *namings, const Slot *slot, Map *texts) {
    Name *name = &slot->stage->names[namings->naming][slot->position];
    const char *written = as_written(namings, slot), *word = first_identifier(slot);
    if (slot->term->kind == TERM_CALL) {
        *name = unreserved(word ? word : "f");
        return;
    }
    if (!word) word = "c";
    Name wanted = unreserved(written ? written : word);
    Name text = intern(written && written[1] != ':' ? written : format("#%zu", slot->position));
    *name = wanted;
    for (int k = 2; map_get(&namings->holders, key_of(namings, *name)) ||
                    (map_get(texts, *name) && map_get(texts, *name) != text);
         k++)
        *name = intern(format("%s_%d", wanted, k));
    map_put(texts, *name, text);
}

// The destination comes first, so that it keeps its name when an operand is the same array.
static void add_slots(Namings *namings, Stage *stage) {
    size_t count = stage->expression.tree->terms.count;
    stage->names[namings->naming] = NEW_ARRAY(Name, count + 1);
    if (stage->kind == STAGE_LOOP) PUSH(namings->arrays, slot_new(stage, count));
    EACH (term, stage->expression.tree->terms) {
        if (term->kind != TERM_CALL && term->rank)
            PUSH(namings->arrays, slot_new(stage, term_index));
        else PUSH(namings->others, slot_new(stage, term_index));
    }
    const Operation *caller = stage->operation->caller;
    if (caller && caller->instance)
        note_words(namings, span_text(caller->instance->method->lambda->span));
}

static void name_variables(Namings *namings, bool is_in_method) {
    EACH (slot, namings->arrays)
        if (is_variable(slot) && first_identifier(slot) &&
            (slot->stage->operation->caller != NULL) == is_in_method)
            claim_name(namings, slot, unreserved(first_identifier(slot)));
}

static void name_all(const Inspection *inspection, Naming naming) {
    Namings namings = {.inspection = inspection, .naming = naming};
    note_words(&namings, inspection->source);
    EACH (stage, inspection->stages)
        if (stage->expression.tree) add_slots(&namings, stage);
    name_variables(&namings, false);
    name_variables(&namings, true);
    EACH (slot, namings.arrays)
        if (is_variable(slot)) name_array(&namings, slot, false);
    EACH (slot, namings.arrays)
        name_array(&namings, slot, !slot->term && slot->stage->number == inspection->loop_count);
    Map texts = {0};
    EACH (slot, namings.others) {
        if (!slot->position) texts = (Map){0};
        name_other(&namings, slot, &texts);
    }
}

const Name *stage_names(const Stage *stage, Naming naming) {
    if (!stage->names[naming]) name_all(stage->inspection, naming);
    return stage->names[naming];
}
