// From a tree to the form that Julia's parser gives for the same text.
#include "core/syntax/build.h"
#include "core/syntax/forms/form.h"
#include "core/syntax/parse.h"

static const Ast *child(const Ast *node, size_t index) { return node->children.items[index]; }

static bool is_absent(const Ast *node, size_t index) {
    return child(node, index)->kind == AST_EMPTY;
}

static Form *part(const Ast *node, size_t index) { return ast_to_form(child(node, index)); }

static Form *made_from(const Ast *node, Form *form) {
    form->origin = node;
    return form;
}

static Form *constant(const Ast *node) { return NEW(Form, FORM_CONSTANT, .constant = node); }

static Form *truth(bool value) { return constant(ast_boolean(value, (Span){0})); }

static Form *line(Span place) {
    return NEW(Form, FORM_LINE, place.source ? intern(span_file(place)) : NULL,
               .line = span_line(place));
}

static Form *quoted(Form *form) {
    Form *result = NEW(Form, .kind = FORM_QUOTED);
    PUSH(result->arguments, form);
    return result;
}

static const char *with_dot(const Ast *node, const char *name) {
    return node->flags & AST_DOTTED ? format(".%s", name) : name;
}

// Adds the children from `first` on. What follows a `;` goes before the others.
static Form *with_children(Form *form, const Ast *node, size_t first) {
    size_t start = form->arguments.count;
    for (size_t i = first; i < node->children.count; i++) {
        bool leads = child(node, i)->kind == AST_PARAMETERS && i + 1 == node->children.count &&
                     node->kind != AST_FORM && node->kind != AST_MACRO;
        form_insert(form, leads ? start : form->arguments.count, part(node, i));
    }
    return form;
}

static Form *headed(const char *head, const Ast *node, size_t first) {
    return with_children(form_of(head, NULL, 0), node, first);
}

// A node whose first child keeps its place.
static Form *applied(const char *head, const Ast *node) {
    return with_children(FORM(head, part(node, 0)), node, 1);
}

static Form *name_form(const Ast *node) {
    bool is_global = node->value || node->flags & AST_IMPLIED;
    Form *name = NEW(Form, is_global ? FORM_GLOBAL : FORM_SYMBOL, node->text, .value = node->value);
    return node->flags & AST_DOTTED ? FORM(".", name) : name;
}

// An operator takes its dot into its name where it is called.
static Form *operator_form(const Ast *name, const Ast *dotted) {
    if (name->kind != AST_NAME || !(dotted->flags & AST_DOTTED)) return ast_to_form(name);
    return made_from(name, NEW(Form, name->value ? FORM_GLOBAL : FORM_SYMBOL,
                               intern(with_dot(dotted, name->text)), .value = name->value));
}

// These calls have a head of their own.
static bool is_syntactic_call(const Ast *call) {
    if ((call->flags & (AST_OPERATOR | AST_DOTTED)) != AST_OPERATOR) return false;
    return child(call, 0)->kind == AST_NAME && is_head_operator(child(call, 0)->text);
}

static Form *call_form(const Ast *call, size_t first) {
    const Ast *callee = child(call, 0);
    if (is_syntactic_call(call)) return headed(callee->text, call, first);
    if (!(call->flags & AST_DOTTED)) return with_children(FORM("call", part(call, 0)), call, first);
    bool dot_leads = call->flags & (AST_OPERATOR | AST_IMPLIED) && callee->kind == AST_NAME;
    if (!dot_leads) return FORM(".", part(call, 0), headed("tuple", call, first));
    bool is_enclosed = callee->flags & AST_PARENTHESIZED;
    Form *function = is_enclosed ? FORM(".", part(call, 0)) : operator_form(callee, call);
    return with_children(FORM("call", function), call, first);
}

static Form *macro_form(const Ast *call, size_t first) {
    Form *place = call->flags & AST_IMPLIED ? NEW(Form, .kind = FORM_NOTHING) : line(call->span);
    return with_children(FORM("macrocall", ast_to_form(call->callee), place), call, first);
}

static Form *any_call_form(const Ast *call) {
    size_t first = call->kind == AST_CALL;
    bool has_block = call->flags & AST_DO && call->children.count > first &&
                     child(call, first)->kind == AST_LAMBDA;
    Form *form = (call->kind == AST_CALL ? call_form : macro_form)(call, first + has_block);
    if (!has_block) return form;
    const Ast *block = child(call, first);
    return FORM("do", made_from(call, form), made_from(block, headed("->", block, 0)));
}

static Form *comparison_form(const Ast *node) {
    Form *form = form_of("comparison", NULL, 0);
    EACH (item, node->children)
        PUSH(form->arguments, item_index % 2 ? operator_form(item, item) : ast_to_form(item));
    return form;
}

// Only after its `;` does a tuple have keywords.
static Form *tuple_form(const Ast *node) {
    Form *form = headed("tuple", node, 0);
    EACH (item, form->arguments)
        if (form_is(item, "kw")) item->name = intern("=");
    return form;
}

static Form *concatenation_form(const Ast *node) {
    bool is_row = node->flags & AST_ROW, is_typed = !is_absent(node, 0);
    bool is_numbered = node->bits > (is_row ? 0 : 1) || (node->bits && node->children.count == 1);
    const char *head = node->bits ? "vcat" : "hcat";
    if (is_numbered) head = "ncat";
    if (is_row) head = is_numbered ? "nrow" : "row";
    Form *form = is_typed ? FORM(format("typed_%s", head), part(node, 0)) : form_of(head, NULL, 0);
    if (is_numbered) PUSH(form->arguments, constant(ast_integer((int64_t)node->bits, (Span){0})));
    return with_children(form, node, 1);
}

// x for a in b for c in d if e => (flatten (generator (generator x (filter e c=d)) a=b))
static Form *generator_form(const Ast *node) {
    Form *form = part(node, 0);
    for (size_t i = node->children.count; i-- > 1;) {
        const Ast *clause = child(node, i);
        form = is_absent(clause, 0) ? with_children(FORM("generator", form), clause, 1)
                                    : FORM("generator", form, headed("filter", clause, 0));
        if (i + 1 < node->children.count) form = FORM("flatten", form);
    }
    return form;
}

// A block that has no span was made by a program, and has no lines.
static Form *block_form(const char *head, const Ast *node) {
    Form *form = form_of(head, NULL, 0);
    bool is_implied = node->flags & AST_IMPLIED;
    EACH (statement, node->children) {
        bool has_line = !is_implied || (statement_index && node->kind == AST_BLOCK);
        if (has_line && node->span.source && statement->span.source)
            PUSH(form->arguments, line(statement->span));
        PUSH(form->arguments, ast_to_form(statement));
    }
    if (!node->children.count && !is_implied && node->span.source && node->kind == AST_BLOCK)
        PUSH(form->arguments, line(node->span));
    return form;
}

// The body of a definition starts with the definition's own line.
static Form *definition_body(const Ast *node) {
    Form *body = part(node, 1);
    if (form_is(body, "block") && node->span.source) form_insert(body, 0, line(node->span));
    return body;
}

// The body of a loop ends with the line of its `end`.
static Form *loop_body(const Ast *loop, size_t index) {
    Form *body = part(loop, index);
    Span end = {loop->span.source, loop->span.end, loop->span.end};
    if (form_is(body, "block") && end.source) PUSH(body->arguments, line(end));
    return body;
}

static Form *if_form(const Ast *node) {
    bool continues = node->flags & AST_ELSEIF;
    Form *condition = part(node, 0);
    if (continues && node->span.source) condition = FORM("block", line(node->span), condition);
    else if (continues) condition = FORM("block", condition);
    Form *form = FORM(continues ? "elseif" : "if", condition, part(node, 1));
    return is_absent(node, 2) ? form : with_children(form, node, 2);
}

// The iterations of a `for` or the bindings of a `let`. A lone plain one needs no block.
static Form *header_form(const Ast *node) {
    Form *block = headed("block", node, 1);
    if (block->arguments.count != 1) return block;
    Form *only = form_argument(block, 0);
    return only->kind == FORM_SYMBOL || form_is(only, "=") || form_is(only, "::") ? only : block;
}

static Form *part_or_false(const Ast *node, size_t index) {
    return is_absent(node, index) ? truth(false) : part(node, index);
}

static Form *try_form(const Ast *node) {
    Form *form = FORM("try", part(node, 0), part_or_false(node, 1), part_or_false(node, 2));
    if (!is_absent(node, 3) || !is_absent(node, 4)) PUSH(form->arguments, part_or_false(node, 4));
    if (!is_absent(node, 3)) PUSH(form->arguments, part(node, 3));
    return form;
}

// `x -> …` has no tuple, and `(x; k) -> …` has a block.
static Form *parameters_form(const Ast *node) {
    if (node->kind == AST_WHERE)
        return made_from(node,
                         with_children(FORM("where", parameters_form(child(node, 0))), node, 1));
    Form *tuple = ast_to_form(node);
    if (node->kind != AST_TUPLE || !(node->flags & AST_IMPLIED)) return tuple;
    if (node->children.count == 1) return form_argument(tuple, 0);
    Form *keywords = node->children.count == 2 ? form_argument(tuple, 0) : tuple;
    if (!form_is(keywords, "parameters") || keywords->arguments.count > 1) return tuple;
    Form *block = made_from(node, FORM("block", form_argument(tuple, 1)));
    EACH (keyword, keywords->arguments) {
        if (form_is(keyword, "kw")) keyword->name = intern("=");
        if (node->span.source) PUSH(block->arguments, line(node->span));
        PUSH(block->arguments, keyword);
    }
    return block;
}

static Form *definition_form(const char *head, const Ast *node) {
    if (is_absent(node, 1) && !(node->flags & AST_OPERATOR) && node->kind != AST_LAMBDA)
        return FORM(head, part(node, 0));
    Form *signature = node->kind == AST_LAMBDA ? parameters_form(child(node, 0)) : part(node, 0);
    return FORM(head, signature, definition_body(node));
}

// A field has no line of its own below its docstring.
static Form *struct_form(const Ast *node) {
    Form *body = part(node, 1);
    FormList members = body->arguments;
    body->arguments = (FormList){0};
    EACH (member, members) {
        const Form *above = member_index ? members.items[member_index - 1] : body;
        if (member->kind != FORM_LINE || !(form_is_string(above) || form_is(above, "string")))
            PUSH(body->arguments, member);
    }
    return FORM("struct", truth(node->flags & AST_MUTABLE), part(node, 0), body);
}

static Form *imports_form(const Ast *node) {
    const char *head = node->kind == AST_USING ? "using" : "import";
    return node->flags & AST_SELECTIVE ? FORM(head, headed(":", node, 0)) : headed(head, node, 0);
}

static Form *path_form(const Ast *node) {
    Form *form = form_of(".", NULL, 0);
    for (uint64_t i = 0; i < node->bits; i++) PUSH(form->arguments, form_symbol("."));
    with_children(form, node, 0);
    return node->text ? FORM("as", form, form_symbol(node->text)) : form;
}

static Form *statement_form(const Ast *node) {
    bool is_short = node->flags & AST_OPERATOR;
    switch (node->kind) {
    case AST_BLOCK: return block_form("block", node);
    case AST_TOPLEVEL: return block_form("toplevel", node);
    case AST_IF: return if_form(node);
    case AST_FOR: return FORM("for", header_form(node), loop_body(node, 0));
    case AST_WHILE: return FORM("while", part(node, 0), loop_body(node, 1));
    case AST_LET: return FORM("let", header_form(node), part(node, 0));
    case AST_TRY: return try_form(node);
    case AST_FUNCTION: return definition_form(is_short ? "=" : "function", node);
    case AST_LAMBDA: return definition_form(node->flags & AST_LONG_FORM ? "function" : "->", node);
    case AST_MACRO_DEFINITION: return definition_form("macro", node);
    case AST_STRUCT: return struct_form(node);
    case AST_MODULE:
        return FORM("module", truth(!(node->flags & AST_BARE)), part(node, 0),
                    definition_body(node));
    case AST_USING:
    case AST_IMPORT: return imports_form(node);
    case AST_PATH: return path_form(node);
    case AST_DOCUMENTED: {
        Form *callee = NEW(Form, FORM_GLOBAL, .name = intern("@doc"));
        return with_children(FORM("macrocall", callee, line(node->span)), node, 0);
    }
    case AST_UNSUPPORTED: return FORM("unsupported", form_symbol(node->text));
    default: return headed(node->kind == AST_FORM ? node->text : plain_head(node->kind), node, 0);
    }
}

static Form *unquoted_form(const Ast *node) {
    switch (node->kind) {
    case AST_EMPTY: return NEW(Form, .kind = FORM_NOTHING);
    case AST_NAME: return name_form(node);
    case AST_LITERAL:
    case AST_STRING:
    case AST_VALUE: return constant(node);
    case AST_SYMBOL: return quoted(form_symbol(node->text));
    case AST_CALL:
    case AST_MACRO: return any_call_form(node);
    case AST_COMPARISON: return comparison_form(node);
    case AST_AND: return headed(with_dot(node, "&&"), node, 0);
    case AST_OR: return headed(with_dot(node, "||"), node, 0);
    case AST_ASSIGN:
        return headed(with_dot(node, node->text ? format("%s=", node->text) : "="), node, 0);
    case AST_DECLARATION: return headed("::", node, is_absent(node, 0));
    case AST_WHERE:
    case AST_CURLY:
    case AST_INDEX: return applied(plain_head(node->kind), node);
    case AST_FIELD: return FORM(".", part(node, 0), quoted(part(node, 1)));
    case AST_TUPLE: return tuple_form(node);
    case AST_CONCATENATION: return concatenation_form(node);
    case AST_COMPREHENSION:
        return headed(is_absent(node, 0) ? "comprehension" : "typed_comprehension", node,
                      is_absent(node, 0));
    case AST_GENERATOR: return generator_form(node);
    case AST_CLAUSE: return headed("filter", node, 0);
    case AST_ITERATION:
        return FORM("=", node->flags & AST_OUTER ? FORM("outer", part(node, 0)) : part(node, 0),
                    part(node, 1));
    default: return statement_form(node);
    }
}

Form *ast_to_form(const Ast *node) {
    syntax_poll();
    Form *form = unquoted_form(node);
    return made_from(node, node->flags & AST_QUOTED ? quoted(form) : form);
}
