// `@goto`, in an IR that has only nested blocks. Each label of a sequence ends a block that starts
// with the sequence, so a jump forward leaves that block. A jump back runs the sequence again.
//
//     a; @label x; b; @label y; c
//  => loop { again { Y { X { resume == 1 && leave X; resume == 2 && leave Y; a } b } c; leave loop
//  } }
#include "core/lower/desugar/desugar.h"

typedef struct {
    Name name;
    Construct *block; // which ends at the label
    bool is_passed;   // by the desugaring, so a jump to it goes back
    bool is_resumed;
} Label;

struct Labels {
    LIST(Label *) all;
    Variable *resume; // the position of the label to start from, or 0
    Construct *again;
    const struct Cleanup *cleanup;
    const struct Labels *outer;
};

static bool is_label(const Ast *node) { return ast_is_form(node, "symboliclabel"); }

static Name label_name(const Ast *node) {
    if (node->children.count != 1 || child(node, 0)->kind != AST_NAME)
        raise_syntax(node, "a label needs a name");
    return child(node, 0)->text;
}

static bool is_short_circuit(const Ast *node) {
    return (node->kind == AST_AND || node->kind == AST_OR) && !is_dotted(node);
}

// a && b => a ? b : false
static Ast *as_branch(const Ast *node) {
    bool is_or = node->kind == AST_OR;
    Ast *settled = ast_value(box_bool(is_or)), *right = child(node, 1);
    return NODE(AST_IF, child(node, 0), is_or ? settled : right, is_or ? right : settled);
}

// Blocks and branches are no scopes, so a jump may lead into them.
bool holds_label(const Ast *node) {
    if (is_short_circuit(node)) return holds_label(child(node, 1));
    if (node->kind != AST_BLOCK && node->kind != AST_IF) return is_label(node);
    EACH (part, node->children)
        if (holds_label(part)) return true;
    return false;
}

static Ast *jump_to(Name name) { return FORM_NODE("symbolicgoto", ASTS(ast_name(name))); }

static Ast *label_for(Name name) { return FORM_NODE("symboliclabel", ASTS(ast_name(name))); }

static Ast *setting(Ast *result, Ast *value) {
    return result ? NODE(AST_ASSIGN, result, value) : value;
}

// Appends the node as statements, of which the labels are some. Its value goes to `result`, unless
// that is NULL.
static void flatten(AstList *steps, Ast *node, Ast *result) {
    if (!holds_label(node)) {
        PUSH(*steps, setting(result, node));
    } else if (node->kind == AST_BLOCK) {
        EACH (part, node->children)
            flatten(steps, part, part_index + 1 == node->children.count ? result : NULL);
    } else if (is_short_circuit(node)) {
        flatten(steps, as_branch(node), result);
    } else if (node->kind == AST_IF) {
        Name otherwise = hidden_name(), after = hidden_name();
        PUSH(*steps, NODE(AST_IF, child(node, 0), ast_empty(), jump_to(otherwise)));
        flatten(steps, child(node, 1), result);
        PUSH(*steps, jump_to(after));
        PUSH(*steps, label_for(otherwise));
        flatten(steps, child(node, 2), result);
        PUSH(*steps, label_for(after));
    } else {
        PUSH(*steps, node);
        PUSH(*steps, setting(result, ast_empty()));
    }
}

static Label *find_label(const Labels *labels, Name name, size_t *position) {
    EACH (label, labels->all)
        if (label->name == name) return *position = label_index + 1, label;
    return NULL;
}

static Labels *labels_of(const Context *context, AstList statements, Variable *resume) {
    Labels *labels = NEW(Labels, .resume = resume, .again = new_label(CONSTRUCT_BLOCK),
                         .cleanup = context->cleanup, .outer = context->labels);
    EACH (statement, statements) {
        if (!is_label(statement)) continue;
        if (find_label(labels, label_name(statement), &(size_t){0}))
            raise_syntax(statement, "the label `%s` is repeated", label_name(statement));
        PUSH(labels->all,
             NEW(Label, .name = label_name(statement), .block = new_label(CONSTRUCT_BLOCK)));
    }
    return labels;
}

Construct *desugar_goto(const Context *context, Ast *node) {
    size_t position = 0;
    for (const Labels *labels = context->labels; labels; labels = labels->outer) {
        Label *label = find_label(labels, label_name(node), &position);
        if (!label) continue;
        if (labels->cleanup != context->cleanup)
            raise_syntax(node, "`@goto` cannot leave a `try` that has a `finally`");
        if (!label->is_passed) return leave(label->block, construct_nothing());
        label->is_resumed = true;
        return CONSTRUCT(
            CONSTRUCT_SEQUENCE,
            CONSTRUCT(CONSTRUCT_ASSIGN, construct_use(labels->resume), construct_int(position)),
            leave(labels->again, construct_nothing()));
    }
    return desugar(
        context,
        ast_unsupported(format("jumps to a label that is missing, or inside another loop, `let` or "
                               "`try`, as `%s` is,",
                               label_name(node))));
}

static Construct *resumption(const Labels *labels) {
    ConstructList steps = {0};
    EACH (label, labels->all)
        if (label->is_resumed)
            PUSH(steps, CONSTRUCT(CONSTRUCT_IF,
                                  BUILTIN_CONSTRUCT("===", construct_use(labels->resume),
                                                    construct_int(label_index + 1)),
                                  leave(label->block, construct_nothing()), construct_nothing()));
    return construct_new(CONSTRUCT_SEQUENCE, steps);
}

// `start` stands first, in the innermost block.
static Construct *nested_blocks(const Context *context, AstList statements, Construct *start) {
    ConstructList run = CONSTRUCTS(start);
    size_t passed = 0;
    EACH (statement, statements) {
        if (!is_label(statement)) {
            PUSH(run, desugar(context, statement));
            continue;
        }
        Label *label = context->labels->all.items[passed++];
        label->is_passed = true;
        PUSH(label->block->parts, construct_new(CONSTRUCT_SEQUENCE, run));
        run = CONSTRUCTS(label->block);
    }
    return construct_new(CONSTRUCT_SEQUENCE, run);
}

Construct *desugar_labelled(const Context *context, Ast *node) {
    Ast *result = ast_name(hidden_name());
    AstList statements = {0};
    flatten(&statements, node, result);
    ConstructList steps = CONSTRUCTS(construct_named(CONSTRUCT_DECLARE_LOCAL, result->text));
    Context inner = *context;
    const Labels *labels = inner.labels = labels_of(context, statements, declare_temporary(&steps));
    Construct *start = construct_nothing(), *body = nested_blocks(&inner, statements, start);
    if (labels->again->is_left) {
        *start = *resumption(labels);
        Construct *loop = new_label(CONSTRUCT_LOOP);
        body = close_label(labels->again,
                           CONSTRUCT(CONSTRUCT_SEQUENCE, body, leave(loop, construct_nothing())));
        body = close_label(loop, body);
        PUSH(steps, CONSTRUCT(CONSTRUCT_ASSIGN, construct_use(labels->resume), construct_int(0)));
    }
    PUSH(steps, body);
    return finish(&steps, desugar(context, result));
}
