// @which: each broadcast as a tree of dots and their methods, and then what runs it.
#include "core/object/builtin.h"
#include "introspect/commands/command.h"
#include "introspect/commands/styles.h"

enum { COLUMNS = 4 };

// id, subexpression, element type, and method. An operand has its summary in the third place.
typedef struct {
    const char *cells[COLUMNS];
    Span span;
} Row;

typedef LIST(Row) Rows;

const char *missing_method_text(const Term *term) {
    const Family *family = type_family(term->type);
    if (family && family->builtin) return "a builtin function";
    EACH (operand, term->operands) {
        if (!operand->element || operand->element == types.bottom) return "never called";
        if (!type_is_exact(operand->element)) return "chosen for each element as the loop runs";
    }
    return "no single method matches";
}

static void add_methods(Rows *rows, Row row, const Term *term, const char *stem) {
    InstanceList instances = term_instances(term);
    row.cells[3] =
        instances.count ? method_text(instances.items[0]->method) : missing_method_text(term);
    PUSH(*rows, row);
    for (size_t i = 1; i < instances.count; i++)
        PUSH(*rows, ((Row){{"", stem, "", format("or %s", method_text(instances.items[i]->method))},
                           row.span}));
}

static void add_rows(Rows *rows, const Stage *stage, const Term *term, const char *branch,
                     const char *stem) {
    size_t position = term->position;
    Row row = {{"", format("%s%s", branch, term_source(stage, position))}, stage->spans[position]};
    if (term->kind != TERM_CALL) {
        // The prelude wraps what acts as a scalar.
        bool is_wrapped = term->element && term->type->family->name == intern("RefValue");
        row.cells[2] = summary_of(is_wrapped ? term->element : term->type,
                                  stage->shapes ? &stage->shapes[position] : NULL);
        if (!term_is_implied(stage, term)) PUSH(*rows, row);
        return;
    }
    row.cells[0] = format("%d", stage_node(stage, term));
    row.cells[2] = format("::%s", type_text(term->element ? term->element : types.bottom));
    add_methods(rows, row, term, stem);
    EACH (operand, term->operands) {
        bool is_last = operand_index + 1 == term->operands.count;
        add_rows(rows, stage, operand, format("%s%s", stem, is_last ? "└─ " : "├─ "),
                 format("%s%s", stem, is_last ? "   " : "│  "));
    }
}

static size_t width_of(const char *text) { return display_width(text, strlen(text)); }

static void add_table(Listing *listing, Rows rows) {
    size_t widths[COLUMNS] = {0};
    EACH (row, rows)
        for (size_t k = 0; k + 1 < COLUMNS && row.cells[k + 1]; k++)
            if (width_of(row.cells[k]) > widths[k]) widths[k] = width_of(row.cells[k]);
    EACH (row, rows) {
        Text line = {0};
        for (size_t k = 0; k < COLUMNS && row.cells[k]; k++) {
            text_append(&line, row.cells[k]);
            if (k + 1 < COLUMNS && row.cells[k + 1])
                text_repeat(&line, " ", widths[k] - width_of(row.cells[k]) + 2);
        }
        listing_add(listing, LINE_CODE, row.span, "%s", text_string(&line));
    }
}

// Returns whether any is worth showing.
static bool add_styles(Listing *listing, const Stage *stage) {
    StyleSteps steps = style_steps(stage);
    bool is_unusual = false;
    EACH (step, steps) {
        const Term *term = step.term;
        Span span = stage->spans[term->position];
        const char *rule = step.rule ? format(": %s", method_text(step.rule)) : "";
        is_unusual |= step.rule ||
                      (!step.left && term->rank && type_family(term->type)->module != base_module);
        if (step.left)
            listing_add(listing, LINE_PROSE, span, "  %s with %s gives %s%s", type_text(step.left),
                        type_text(step.right), type_text(step.style),
                        step.rule ? rule : ", by the default rule");
        else if (!term_is_implied(stage, term))
            listing_add(listing, LINE_PROSE, span, "  %s has %s%s",
                        term_source(stage, term->position), type_text(step.style), rule);
    }
    return is_unusual;
}

static void add_overloading(Listing *listing, const Stage *stage) {
    static const char *const functions[] = {"instantiate", "copy", "similar", "copyto!"};
    size_t before = listing->lines.count;
    listing_add(listing, LINE_PROSE, (Span){0}, "Styles:");
    bool has_users = add_styles(listing, stage);
    listing_add(listing, LINE_PROSE, (Span){0}, "Methods on the way:");
    for (size_t i = 0; i < COUNT(functions); i++) {
        const Method *method = chosen_method(stage, functions[i]);
        has_users |= method && is_users_method(method);
        if (method) listing_add(listing, LINE_CODE, stage->span, "  %s", method_text(method));
    }
    if (!has_users) listing->lines.count = before;
}

static void add_broadcast(Listing *listing, const Inspection *inspection, const Stage *stage) {
    Rows rows = {0};
    add_rows(&rows, stage, stage->expression.tree->terms.items[0], "", "");
    add_table(listing, rows);
    const char *summary = stage_summary(stage);
    const char *subject =
        inspection->loop_count > 1 ? format("Loop %d", stage->number) : "One fused loop";
    const char *method = stage->instance ? method_text(stage->instance->method) : "the driver";
    if (stage->kind == STAGE_LOOPLESS)
        listing_add(listing, LINE_PROSE, stage->span,
                    "No fused loop runs. A method gives the %s: %s", summary, method);
    else if (stage->plan->reduction)
        listing_add(listing, LINE_PROSE, stage->span, "%s reduces the elements to %s: %s", subject,
                    summary, method);
    else if (stage->allocates)
        listing_add(listing, LINE_PROSE, stage->span, "%s makes a %s: %s", subject, summary,
                    method);
    else
        listing_add(listing, LINE_PROSE, stage->span, "%s fills %s, a %s: %s", subject,
                    term_source(stage, stage->plan->count), summary, method);
    add_overloading(listing, stage);
}

static void add_overload(Listing *listing, const Inspection *inspection, const Stage *stage) {
    listing_add(listing, LINE_CODE, stage->span, "%d  %s  %s", stage->first_node,
                stage_source(inspection, stage), method_text(stage->instance->method));
    if (type_is_broadcasted(stage->type))
        listing_add(listing, LINE_PROSE, stage->span,
                    "This method takes over the dot, and what it returns still fuses.");
    else
        listing_add(listing, LINE_PROSE, stage->span,
                    "This method takes over the dot, and returns %s %s.",
                    stage->type == types.any ? "a value of type" : "a", type_text(stage->type));
}

// Of a bare name, the module that it comes from.
static void add_owner(Listing *listing, const Inspection *inspection) {
    Binding *binding = module_binding(inspection->module, inspection->syntax->text);
    binding_get(binding);
    listing_add(listing, LINE_CODE, inspection->span, "%s", binding_resolve(binding)->module->name);
}

void list_which(Listing *listing, const Request *request) {
    const Inspection *inspection = request->inspection;
    if (!inspection->stages.count) {
        add_owner(listing, inspection);
        return;
    }
    const Stage *last = LAST(inspection->stages);
    if (last->kind == STAGE_CALL)
        listing_add(listing, LINE_CODE, last->span, "%s",
                    last->instance ? method_text(last->instance->method)
                                   : "a builtin function, which has no methods");
    EACH (stage, inspection->stages) {
        // The inside of a plain call of the user's is not what was asked.
        const Operation *root = stage->operation;
        while (root->caller) root = root->caller;
        bool is_inside = root != stage->operation && !operation_is_dot(root) && root->instance &&
                         is_users_method(root->instance->method);
        if (stage->kind == STAGE_CALL || (is_inside && !request->is_for_report)) continue;
        listing_break(listing);
        (stage->kind == STAGE_OVERLOAD ? add_overload : add_broadcast)(listing, inspection, stage);
    }
}
