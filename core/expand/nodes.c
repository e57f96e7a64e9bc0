#include "core/expand/nodes.h"

#include "core/object/error.h"
#include "core/object/module.h"
#include "core/support/table.h"

Ast *optional_child(const Ast *node, size_t index) {
    return child(node, index)->kind == AST_EMPTY ? NULL : child(node, index);
}

AstList children_from(const Ast *node, size_t first) {
    return ast_list(node->children.items + first, node->children.count - first);
}

AstList ast_list(Ast *const *items, size_t count) {
    return (AstList){duplicate(items, count * sizeof(Ast *)), count, count};
}

AstList ast_join(AstList first, AstList second) {
    AstList joined = ast_list(first.items, first.count);
    EACH (item, second) PUSH(joined, item);
    return joined;
}

Ast *ast_node(AstKind kind, AstList children) {
    return NEW(Ast, .kind = kind, .children = children);
}

Ast *ast_empty(void) { return NEW(Ast, .kind = AST_EMPTY); }

Ast *ast_name(Name name) { return NEW(Ast, .kind = AST_NAME, .text = name); }

Name hidden_name(void) {
    static unsigned count;
    return intern(format("#%u#", ++count));
}

Ast *ast_value(Value *value) { return NEW(Ast, .kind = AST_VALUE, .value = value); }

Ast *ast_string(const char *text) { return ast_value(string_from(text)); }

Ast *ast_symbol(Name name) { return NEW(Ast, .kind = AST_SYMBOL, .text = name); }

Ast *ast_base(const char *name) {
    return NEW(Ast, .kind = AST_NAME, .text = intern(name), .value = base_module);
}

Module *module_of_name(const Ast *node, Module *here) {
    if (node->kind != AST_NAME) return here;
    // The parser implies a macro of Base for a command or a very large literal.
    if (node->flags & AST_IMPLIED) return base_module;
    return node->value ? node->value : here;
}

Binding *binding_of_name(const Ast *name, Module *here) {
    return module_binding(module_of_name(name, here), name->text);
}

Ast *ast_unsupported(const char *what) {
    return NEW(Ast, .kind = AST_UNSUPPORTED, .text = intern(what));
}

Ast *ast_copy(const Ast *node) {
    Ast *copy = duplicate(node, sizeof *node);
    copy->children = children_from(node, 0);
    return copy;
}

Ast *ast_marked(const Ast *node, unsigned flags) {
    Ast *copy = ast_copy(node);
    copy->flags |= flags;
    return copy;
}

Ast *ast_map(Ast *node, Ast *(*rewrite)(Ast *node, void *context), void *context) {
    Ast *result = node;
    EACH (old, node->children) {
        Ast *rewritten = rewrite(old, context);
        if (rewritten == old) continue;
        if (result == node) result = ast_copy(node);
        result->children.items[old_index] = rewritten;
    }
    return result;
}

bool ast_is_form(const Ast *node, const char *head) {
    return node->kind == AST_FORM && strcmp(node->text, head) == 0;
}

bool ast_is_name(const Ast *node, const char *name) {
    return node->kind == AST_NAME && strcmp(node->text, name) == 0;
}

bool ast_is_call_of(const Ast *node, const char *name, size_t argument_count) {
    return node->kind == AST_CALL && node->children.count == argument_count + 1 &&
           ast_is_name(child(node, 0), name);
}

bool ast_mentions(const Ast *node, Name name) {
    if (node->kind == AST_NAME) return node->text == name && !node->value;
    EACH (part, node->children)
        if (ast_mentions(part, name)) return true;
    return false;
}

static void collect_new_names(const Ast *node, NameList *names, Map *seen) {
    if (node->kind == AST_NAME && !node->value && !map_get(seen, node->text)) {
        map_put(seen, node->text, node);
        PUSH(*names, node->text);
    }
    if (node->kind == AST_FIELD) collect_new_names(child(node, 0), names, seen);
    else
        EACH (part, node->children) collect_new_names(part, names, seen);
}

void ast_collect_names(const Ast *node, NameList *names) {
    Map seen = {0};
    EACH (name, *names) map_put(&seen, name, node);
    collect_new_names(node, names, &seen);
}

void ast_collect_targets(const Ast *target, NameList *names) {
    switch (target->kind) {
    case AST_NAME:
        if (!ast_is_name(target, "_") && !target->value) PUSH(*names, target->text);
        break;
    case AST_DECLARATION:
    case AST_CURLY:
    case AST_SPLAT: ast_collect_targets(child(target, 0), names); break;
    case AST_TUPLE:
    case AST_PARAMETERS:
        EACH (part, target->children) ast_collect_targets(part, names);
        break;
    default: break;
    }
}

bool names_contain(NameList names, Name name) {
    EACH (known, names)
        if (known == name) return true;
    return false;
}

Bounds ast_bounds(const Ast *variable) {
    const Ast *name = variable;
    Bounds bounds = {0};
    if (ast_is_call_of(variable, "<:", 2)) {
        name = child(variable, 1);
        bounds.upper = child(variable, 2);
    } else if (ast_is_call_of(variable, ">:", 2)) {
        name = child(variable, 1);
        bounds.lower = child(variable, 2);
    } else if (variable->kind == AST_COMPARISON && variable->children.count == 5 &&
               child(variable, 1)->text == child(variable, 3)->text) {
        bool ascends = ast_is_name(child(variable, 1), "<:");
        if (ascends || ast_is_name(child(variable, 1), ">:")) name = child(variable, 2);
        bounds.lower = child(variable, ascends ? 0 : 4);
        bounds.upper = child(variable, ascends ? 4 : 0);
    }
    if (name->kind != AST_NAME)
        raise_syntax(variable, "expected a type variable, such as `T<:Real`");
    bounds.name = name->text;
    return bounds;
}

void raise_syntax(const Ast *node, const char *pattern, ...) {
    Text message = {0};
    va_list arguments;
    va_start(arguments, pattern);
    text_format_list(&message, pattern, arguments);
    va_end(arguments);
    raise_at(node->span, "ParseError", "%s", text_string(&message));
}
