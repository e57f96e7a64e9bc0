// From a form to a tree. Each reader gives NULL for a form that it finds malformed, which then
// stays a FORM, so that every other node has the children that ast.h promises.
#include "core/syntax/build.h"
#include "core/syntax/form.h"
#include "core/syntax/parse.h"
#include "core/syntax/spelling.h"

#include <string.h>

enum { HIGHEST_DIMENSION = 32 };

static const Span nowhere;

#define MADE(kind, ...) AST(kind, nowhere, __VA_ARGS__)

static Ast *absent(void) { return ast_new(AST_EMPTY, nowhere); }

static size_t count(const Form *form) { return form->arguments.count; }

static Ast *part(const Form *form, size_t index) {
    return ast_from_form(form_argument(form, index));
}

static Ast *made_from(const Form *form, Ast *node) {
    bool has_origin = node && form->origin && form->kind == FORM_COMPOUND; // as only an `Expr` has
    return has_origin ? ast_with_origin(node, form->origin) : node;
}

static const Form *unescaped(const Form *form) {
    while (form_is_of(form, "escape", 1)) form = form_argument(form, 0);
    return form;
}

// esc(f(a, b)) => f(esc(a), esc(b)), for a form whose parts are read one by one.
static const Form *opened(const Form *form) {
    if (!form_is_of(form, "escape", 1)) return form;
    syntax_poll();
    const Form *inner = opened(form_argument(form, 0));
    if (inner->kind == FORM_SYMBOL || form_is(inner, "escape")) return form;
    if (inner->kind != FORM_COMPOUND) return inner;
    Form *result = duplicate(inner, sizeof *inner);
    result->arguments = (FormList){0};
    EACH (argument, inner->arguments)
        PUSH(result->arguments, argument->kind == FORM_LINE ? argument : FORM("escape", argument));
    return result;
}

static const Form *opened_argument(const Form *form, size_t index) {
    return opened(form_argument(form, index));
}

// A name, or what may yet become one.
static bool is_name(const Form *form) {
    form = unescaped(form);
    return form->kind == FORM_SYMBOL || form->kind == FORM_GLOBAL || form_is_of(form, "$", 1);
}

static bool is_false(const Form *form) {
    return form_is_literal(unescaped(form), LITERAL_BOOL) && !unescaped(form)->constant->bits;
}

static Ast *with_arguments(Ast *node, const Form *form, size_t first) {
    for (size_t i = first; i < count(form); i++) PUSH(node->children, part(form, i));
    return node;
}

// The same, where what follows a `;` goes after the others.
static Ast *with_items(Ast *node, const Form *form, size_t first) {
    bool has_parameters =
        first < count(form) && form_is(unescaped(form_argument(form, first)), "parameters");
    with_arguments(node, form, first + has_parameters);
    if (has_parameters) PUSH(node->children, part(form, first));
    return node;
}

static Ast *read_symbol(Name name) {
    Operator found = *name == '.' ? operator_named(name) : (Operator){0};
    if (!found.dotted || found.syntactic) return ast_with_text(AST_NAME, nowhere, name);
    return ast_flagged(ast_with_text(AST_NAME, nowhere, found.name), AST_DOTTED);
}

static Ast *copy_with_flags(const Ast *node, unsigned set, unsigned cleared) {
    Ast *copy = duplicate(node, sizeof *node);
    copy->flags = (copy->flags & ~cleared) | set;
    return copy;
}

static Ast *read_quoted(const Form *form) {
    const Form *inner = form_argument(form, 0);
    if (inner->kind == FORM_SYMBOL) return ast_with_text(AST_SYMBOL, nowhere, inner->name);
    if (inner->constant && inner->constant->flags & AST_QUOTED) return (Ast *)inner->constant;
    if (inner->constant || !form->value)
        return copy_with_flags(ast_from_form(inner), AST_QUOTED, 0);
    return NEW(Ast, .kind = AST_VALUE, .flags = AST_QUOTED, .value = form->value);
}

static Ast *read_plain(const PlainNode *plain, const Form *form) {
    if (count(form) < plain->fewest || count(form) > plain->most) return NULL;
    Ast *node = ast_new(plain->kind, nowhere);
    switch (plain->kind) {
    case AST_CURLY:
    case AST_INDEX: return with_items(MADE(plain->kind, part(form, 0)), form, 1);
    case AST_PARAMETERS:
    case AST_VECTOR: return with_items(node, form, 0);
    case AST_RETURN:
        if (form_argument(form, 0)->kind == FORM_NOTHING) return MADE(AST_RETURN, absent());
        break;
    case AST_EXPORT:
        EACH (name, form->arguments)
            if (!is_name(name)) return NULL;
        break;
    default: break;
    }
    return with_arguments(node, form, 0);
}

static bool has_operator_shape(const Ast *call) {
    const Ast *callee = call->children.items[0];
    if (callee->kind != AST_NAME || callee->flags & AST_PARENTHESIZED) return false;
    EACH (item, call->children)
        if (item->kind == AST_SPLAT || item->kind == AST_KEYWORD || item->kind == AST_PARAMETERS)
            return false;
    if (is_head_operator(callee->text) && !(call->flags & AST_DOTTED)) return false;
    Operator found = operator_named(callee->text);
    return call->children.count == 2 ? is_unary_function(found)
                                     : call->children.count > 2 && found.precedence;
}

static Ast *read_call(const Form *form) {
    if (!count(form)) return NULL;
    Ast *callee = part(form, 0), *call = with_items(MADE(AST_CALL, callee), form, 1);
    if (callee->kind == AST_NAME && callee->flags & AST_DOTTED) {
        unsigned enclosed = form_is(form_argument(form, 0), ".") ? AST_PARENTHESIZED : 0;
        call->children.items[0] = copy_with_flags(callee, enclosed, AST_DOTTED);
        call->flags = AST_DOTTED | AST_IMPLIED;
    }
    if (has_operator_shape(call)) call->flags = (call->flags & AST_DOTTED) | AST_OPERATOR;
    return call;
}

// .+    a.b    f.(x)
static Ast *read_dot(const Form *form) {
    if (count(form) == 1) {
        Ast *name = part(form, 0);
        bool is_operator = name->kind == AST_NAME && operator_named(name->text).length;
        return is_operator && !(name->flags & AST_DOTTED) ? copy_with_flags(name, AST_DOTTED, 0)
                                                          : NULL;
    }
    if (count(form) != 2) return NULL;
    const Form *second = opened_argument(form, 1);
    if (form_is(second, "tuple"))
        return ast_flagged(with_items(MADE(AST_CALL, part(form, 0)), second, 0), AST_DOTTED);
    second = unescaped(form_argument(form, 1));
    bool is_quoted = second->kind == FORM_QUOTED;
    if (!is_quoted && !form_is_of(second, "quote", 1)) return NULL;
    const Form *name = form_argument(second, 0);
    if (name->kind == FORM_SYMBOL)
        return MADE(AST_FIELD, part(form, 0), ast_with_text(AST_NAME, nowhere, name->name));
    bool is_spliced = is_quoted && form_is_of(name, "$", 1);
    if (is_spliced) return MADE(AST_FIELD, part(form, 0), ast_from_form(name));
    if (!is_quoted || name->kind != FORM_COMPOUND) return NULL;
    Ast *code = copy_with_flags(ast_from_form(name), AST_QUOTED, 0); // a.[1]
    return ast_form(".", nowhere, MADE(AST_FORM, part(form, 0), code)->children);
}

static Ast *read_macro_call(const Form *form) {
    if (count(form) < 2) return NULL;
    const Form *callee = form_argument(form, 0);
    if (count(form) == 4 && callee->kind == FORM_GLOBAL && callee->name == intern("@doc"))
        return with_arguments(ast_new(AST_DOCUMENTED, nowhere), form, 2);
    Ast *call = with_arguments(ast_macro_call(part(form, 0), nowhere), form, 2);
    return ast_flagged(call, form_argument(form, 1)->kind == FORM_LINE ? 0 : AST_IMPLIED);
}

static Ast *read_do(const Form *form) {
    if (count(form) != 2) return NULL;
    Form *callee = duplicate(opened_argument(form, 0), sizeof(Form));
    const Form *block = opened_argument(form, 1);
    bool is_dotted =
        form_is_of(callee, ".", 2) && form_is(unescaped(form_argument(callee, 1)), "tuple");
    bool is_call = (form_is(callee, "call") && count(callee)) || is_dotted;
    if (!form_is_of(block, "->", 2) ||
        !(is_call || (form_is(callee, "macrocall") && count(callee) >= 2)))
        return NULL;
    callee->origin = NULL;
    Ast *call = ast_from_form(callee), *result = copy_with_flags(call, AST_DO, AST_OPERATOR);
    if (call->flags & AST_DOTTED && !is_dotted) result->flags |= AST_IMPLIED;
    if (call->kind == AST_DOCUMENTED)
        return ast_form("do", nowhere, MADE(AST_FORM, call, ast_from_form(block))->children);
    ast_insert(&result->children, is_call, ast_from_form(block));
    return result;
}

static Ast *read_head_operator(const Form *form) {
    if (form_is(form, "'") && count(form) != 1) return NULL;
    Ast *call = MADE(AST_CALL, ast_with_text(AST_NAME, nowhere, form->name));
    return ast_flagged(with_items(call, form, 0), AST_OPERATOR);
}

static Ast *read_comparison(const Form *form) {
    if (count(form) < 3 || count(form) % 2 == 0) return NULL;
    return with_arguments(ast_new(AST_COMPARISON, nowhere), form, 0);
}

// A program may give `&&` and `||` any number of operands.
static Ast *read_short_circuit(const Form *form) {
    AstKind kind = strchr(form->name, '&') ? AST_AND : AST_OR;
    if (!count(form)) return ast_boolean(kind == AST_AND, nowhere);
    Ast *result = part(form, count(form) - 1);
    for (size_t i = count(form) - 1; i-- > 0;)
        result =
            ast_flagged(MADE(kind, part(form, i), result), *form->name == '.' ? AST_DOTTED : 0);
    return result;
}

static Ast *read_declaration(const Form *form) {
    if (count(form) == 1) return MADE(AST_DECLARATION, absent(), part(form, 0));
    return count(form) == 2 ? MADE(AST_DECLARATION, part(form, 0), part(form, 1)) : NULL;
}

// `k = v` as a KEYWORD.
static Ast *read_tuple_item(const Form *form) {
    if (!form_is_of(unescaped(form), "=", 2)) return ast_from_form(form);
    form = opened(form);
    return made_from(form, MADE(AST_KEYWORD, part(form, 0), part(form, 1)));
}

static Ast *read_tuple(const Form *form) {
    Ast *tuple = ast_new(AST_TUPLE, nowhere);
    bool has_parameters = count(form) && form_is(unescaped(form_argument(form, 0)), "parameters");
    for (size_t i = has_parameters; i < count(form); i++)
        PUSH(tuple->children, read_tuple_item(form_argument(form, i)));
    if (has_parameters) PUSH(tuple->children, part(form, 0));
    return tuple;
}

// The dimension along which a form joins its items from `*first` on, or -1.
static int64_t read_dimension(const Form *form, size_t *first) {
    if (strstr(form->name, "vcat")) return 1;
    if (!strstr(form->name, "ncat") && !form_is(form, "nrow")) return 0;
    const Form *number = *first < count(form) ? unescaped(form_argument(form, (*first)++)) : form;
    bool is_valid = form_is_literal(number, LITERAL_INT64) && number->constant->bits >= 1 &&
                    number->constant->bits <= HIGHEST_DIMENSION;
    return is_valid ? (int64_t)number->constant->bits : -1;
}

static bool is_typed(const Form *form) {
    return strncmp(form->name, "typed_", strlen("typed_")) == 0;
}

static bool is_row(const Form *form) { return form_is(form, "row") || form_is(form, "nrow"); }

// Whether each row has items, and joins them tighter than `outer`.
static bool is_well_joined(const Form *form, int64_t outer) {
    syntax_poll();
    size_t first = is_typed(form);
    int64_t dimension = read_dimension(form, &first);
    if (dimension < 0 || dimension >= outer || count(form) < first + is_row(form)) return false;
    for (size_t i = first; i < count(form); i++) {
        const Form *item = unescaped(form_argument(form, i));
        if (is_row(item) && !is_well_joined(item, dimension)) return false;
    }
    return true;
}

static Ast *read_concatenation(const Form *form) {
    if (!is_well_joined(form, HIGHEST_DIMENSION + 1)) return NULL;
    size_t first = is_typed(form);
    Ast *node = MADE(AST_CONCATENATION, first ? part(form, 0) : absent());
    node->bits = (uint64_t)read_dimension(form, &first);
    return ast_flagged(with_arguments(node, form, first), is_row(form) ? AST_ROW : 0);
}

static bool are_iterations(FormList forms, size_t first) {
    for (size_t i = first; i < forms.count; i++)
        if (!form_is_of(unescaped(forms.items[i]), "=", 2)) return false;
    return forms.count > first;
}

static Ast *with_iterations(Ast *node, FormList forms, size_t first) {
    for (size_t i = first; i < forms.count; i++) {
        const Form *form = opened(forms.items[i]);
        bool is_outer = form_is_of(unescaped(form_argument(form, 0)), "outer", 1);
        Ast *target = part(is_outer ? opened_argument(form, 0) : form, 0);
        Ast *iteration = MADE(AST_ITERATION, target, part(form, 1));
        PUSH(node->children, made_from(form, ast_flagged(iteration, is_outer ? AST_OUTER : 0)));
    }
    return node;
}

// The form whose arguments after the first are a generator's iterations, or NULL.
static const Form *clause_of(const Form *generator) {
    if (!form_is(generator, "generator")) return NULL;
    const Form *last = count(generator) == 2 ? opened_argument(generator, 1) : generator;
    const Form *clause = form_is(last, "filter") ? last : generator;
    return are_iterations(clause->arguments, 1) ? clause : NULL;
}

static Ast *read_generator(const Form *form) {
    FormList clauses = {0};
    for (bool goes_on = true; goes_on;) {
        goes_on = form_is_of(form, "flatten", 1);
        const Form *generator = goes_on ? opened_argument(form, 0) : form;
        if (!clause_of(generator)) return NULL;
        PUSH(clauses, (Form *)clause_of(generator));
        form = goes_on ? opened_argument(generator, 0) : form_argument(generator, 0);
    }
    Ast *result = MADE(AST_GENERATOR, ast_from_form(form));
    EACH (clause, clauses) {
        Ast *filter = form_is(clause, "filter") ? part(clause, 0) : absent();
        PUSH(result->children, with_iterations(MADE(AST_CLAUSE, filter), clause->arguments, 1));
    }
    return result;
}

static Ast *read_comprehension(const Form *form) {
    size_t first = is_typed(form);
    if (count(form) != first + 1) return NULL;
    const Form *generator = opened_argument(form, first);
    Ast *items = made_from(generator, read_generator(generator));
    return items ? MADE(AST_COMPREHENSION, first ? part(form, 0) : absent(), items) : NULL;
}

static Ast *read_block(const Form *form) {
    Ast *block = ast_new(form_is(form, "block") ? AST_BLOCK : AST_TOPLEVEL, nowhere);
    FormList statements = form_without_lines(form);
    EACH (statement, statements) PUSH(block->children, ast_from_form(statement));
    return block;
}

static Ast *read_if(const Form *form) {
    if (count(form) != 2 && count(form) != 3) return NULL;
    bool continues = form_is(form, "elseif");
    const Form *condition = form_argument(form, 0);
    if (continues && form_is(condition, "block") && form_without_lines(condition).count == 1)
        condition = form_without_lines(condition).items[0];
    Ast *node = MADE(AST_IF, ast_from_form(condition), part(form, 1),
                     count(form) == 3 ? part(form, 2) : absent());
    return ast_flagged(node, continues ? AST_ELSEIF : 0);
}

// The statements of a block, or else the one form.
static FormList listed(const Form *form) {
    if (form_is(unescaped(form), "block")) return form_without_lines(opened(form));
    return FORM("block", (Form *)form)->arguments;
}

static Ast *read_for(const Form *form) {
    if (count(form) != 2) return NULL;
    FormList iterations = listed(form_argument(form, 0));
    if (!are_iterations(iterations, 0)) return NULL;
    return with_iterations(MADE(AST_FOR, part(form, 1)), iterations, 0);
}

static Ast *read_let(const Form *form) {
    if (count(form) != 2) return NULL;
    Ast *let = MADE(AST_LET, part(form, 1));
    FormList bindings = listed(form_argument(form, 0));
    EACH (binding, bindings) PUSH(let->children, ast_from_form(binding));
    return let;
}

static Ast *optional_part(const Form *form, size_t index) {
    return index >= count(form) || is_false(form_argument(form, index)) ? absent()
                                                                        : part(form, index);
}

static Ast *read_try(const Form *form) {
    if (count(form) < 3 || count(form) > 5) return NULL;
    if (!is_false(form_argument(form, 1)) && !is_name(form_argument(form, 1))) return NULL;
    return MADE(AST_TRY, part(form, 0), optional_part(form, 1), optional_part(form, 2),
                optional_part(form, 4), optional_part(form, 3));
}

// What lies under `where` and a return type.
static const Form *signature_core(const Form *form) {
    form = unescaped(form);
    while (form_is(form, "where") && count(form)) form = unescaped(form_argument(form, 0));
    return form_is_of(form, "::", 2) ? unescaped(form_argument(form, 0)) : form;
}

// x    (x, y)    (x; k)    (x::T) where T
static Ast *read_parameters(const Form *form, bool is_long_form) {
    syntax_poll();
    const Form *bare = unescaped(form);
    if (form_is(bare, "tuple")) return ast_from_form(opened(form));
    if (form_is(bare, "where") && count(bare)) {
        form = opened(form);
        Ast *inner = read_parameters(form_argument(form, 0), is_long_form);
        return made_from(form, with_arguments(MADE(AST_WHERE, inner), form, 1));
    }
    if (is_long_form && form_is(bare, "::") && form_is(signature_core(bare), "tuple"))
        return ast_from_form(opened(form));
    FormList items = listed(form);
    Ast *tuple = ast_flagged(ast_new(AST_TUPLE, nowhere), AST_IMPLIED);
    if (items.count) PUSH(tuple->children, read_tuple_item(items.items[0]));
    if (!form_is(bare, "block") || !items.count) return tuple;
    PUSH(tuple->children, ast_new(AST_PARAMETERS, nowhere));
    for (size_t i = 1; i < items.count; i++)
        PUSH(LAST(tuple->children)->children, read_tuple_item(items.items[i]));
    return made_from(bare, tuple);
}

static Ast *read_lambda(const Form *form) {
    if (count(form) != 2) return NULL;
    bool is_long_form = form_is(form, "function");
    Ast *parameters = read_parameters(form_argument(form, 0), is_long_form);
    return ast_flagged(MADE(AST_LAMBDA, parameters, part(form, 1)),
                       is_long_form ? AST_LONG_FORM : 0);
}

static Ast *read_definition(const Form *form) {
    if (count(form) != 1 && count(form) != 2) return NULL;
    AstKind kind = form_is(form, "macro") ? AST_MACRO_DEFINITION : AST_FUNCTION;
    const Form *signature = form_argument(form, 0), *core = signature_core(signature);
    if (count(form) == 1) {
        bool is_named = is_name(signature) || form_is_of(unescaped(signature), ".", 2);
        return is_named ? MADE(kind, part(form, 0), absent()) : NULL;
    }
    bool is_anonymous = form_is(core, "tuple") || form_is(core, "...") || form_is(core, "block");
    if (kind == AST_FUNCTION && is_anonymous) return read_lambda(form);
    return core->kind == FORM_COMPOUND ? MADE(kind, part(form, 0), part(form, 1)) : NULL;
}

static Ast *read_assignment(const Form *form, Operator sign) {
    size_t updating = strlen(sign.name) - 1;
    if (count(form) != 2 || sign.name[updating] != '=' || sign.name == intern(":=")) return NULL;
    Ast *node = MADE(AST_ASSIGN, part(form, 0), part(form, 1));
    if (!updating && !sign.dotted && ast_is_signature(node->children.items[0])) {
        node->kind = AST_FUNCTION;
        return ast_flagged(node, AST_OPERATOR);
    }
    if (updating) node->text = intern_bytes(sign.name, updating);
    return ast_flagged(node, sign.dotted ? AST_DOTTED : 0);
}

// A `struct` or `module`: a Bool, a header and a block.
static Ast *read_container(const Form *form) {
    if (count(form) != 3 || !form_is_literal(opened_argument(form, 0), LITERAL_BOOL)) return NULL;
    const Form *body = opened_argument(form, 2);
    bool is_struct = form_is(form, "struct"), is_set = !is_false(form_argument(form, 0));
    if (!form_is(body, "block") || !(is_struct || is_name(form_argument(form, 1)))) return NULL;
    Ast *node = MADE(is_struct ? AST_STRUCT : AST_MODULE, part(form, 1), ast_from_form(body));
    if (is_struct) return ast_flagged(node, is_set ? AST_MUTABLE : 0);
    return ast_flagged(node, is_set ? 0 : AST_BARE);
}

// ..A.b as c
static Ast *read_path(const Form *whole) {
    bool renames = form_is_of(whole, "as", 2);
    const Form *form = renames ? opened_argument(whole, 0) : whole;
    const Form *new_name = renames ? unescaped(form_argument(whole, 1)) : NULL;
    if (!form_is(form, ".") || (new_name && new_name->kind != FORM_SYMBOL)) return NULL;
    Ast *path = ast_with_text(AST_PATH, nowhere, new_name ? new_name->name : NULL);
    EACH (name, form->arguments) {
        if (!is_name(name)) return NULL;
        if (!path->children.count && form_is_symbol(unescaped(name), ".")) path->bits++;
        else PUSH(path->children, ast_from_form(name));
    }
    return path->children.count ? made_from(whole, path) : NULL;
}

static Ast *read_imports(const Form *form) {
    Ast *node = ast_new(form_is(form, "using") ? AST_USING : AST_IMPORT, nowhere);
    if (count(form) == 1 && form_is(opened_argument(form, 0), ":")) {
        node->flags = AST_SELECTIVE;
        form = opened_argument(form, 0);
    }
    EACH (item, form->arguments) {
        PUSH(node->children, read_path(opened(item)));
        if (!LAST(node->children)) return NULL;
    }
    return node;
}

static const struct {
    const char *head;
    Ast *(*read)(const Form *form);
} readers[] = {
    {"call", read_call},
    {"block", read_block},
    {"toplevel", read_block},
    {".", read_dot},
    {"macrocall", read_macro_call},
    {"do", read_do},
    {"comparison", read_comparison},
    {"&&", read_short_circuit},
    {"||", read_short_circuit},
    {".&&", read_short_circuit},
    {".||", read_short_circuit},
    {"::", read_declaration},
    {"tuple", read_tuple},
    {"row", read_concatenation},
    {"nrow", read_concatenation},
    {"hcat", read_concatenation},
    {"vcat", read_concatenation},
    {"ncat", read_concatenation},
    {"typed_hcat", read_concatenation},
    {"typed_vcat", read_concatenation},
    {"typed_ncat", read_concatenation},
    {"generator", read_generator},
    {"flatten", read_generator},
    {"comprehension", read_comprehension},
    {"typed_comprehension", read_comprehension},
    {"if", read_if},
    {"elseif", read_if},
    {"for", read_for},
    {"let", read_let},
    {"try", read_try},
    {"->", read_lambda},
    {"function", read_definition},
    {"macro", read_definition},
    {"struct", read_container},
    {"module", read_container},
    {"using", read_imports},
    {"import", read_imports},
};

static Ast *read_compound(const Form *form) {
    for (size_t i = 0; i < COUNT(readers); i++)
        if (form_is(form, readers[i].head)) return readers[i].read(form);
    const PlainNode *plain = plain_node(form->name);
    if (plain) return read_plain(plain, form);
    if (is_head_operator(form->name)) return read_head_operator(form);
    Operator sign = operator_named(form->name);
    return sign.precedence == PRECEDENCE_ASSIGNMENT ? read_assignment(form, sign) : NULL;
}

static Ast *read_form(const Form *form) {
    switch (form->kind) {
    case FORM_COMPOUND: {
        Ast *node = read_compound(form);
        return node ? node : with_arguments(ast_form(form->name, nowhere, (AstList){0}), form, 0);
    }
    case FORM_SYMBOL: return read_symbol(form->name);
    case FORM_QUOTED: return read_quoted(form);
    case FORM_GLOBAL:
        return NEW(Ast, .kind = AST_NAME, .flags = form->value ? 0 : AST_IMPLIED,
                   .text = form->name, .value = form->value);
    case FORM_CONSTANT: return (Ast *)form->constant;
    default: return form->value ? NEW(Ast, .kind = AST_VALUE, .value = form->value) : absent();
    }
}

Ast *ast_from_form(const Form *form) {
    syntax_poll();
    return made_from(form, read_form(form));
}
