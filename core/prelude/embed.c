// The build tool that turns the prelude into the tables of index.h.
//
//     embed OUTPUT.c FILE.jl...
//
// A method is filed under the name whose method table it joins, after following aliases.
#include "core/prelude/index.h"
#include "core/support/table.h"
#include "core/syntax/definitions.h"
#include "core/syntax/parse.h"

#include <stdio.h>
#include <stdlib.h>
#include <stdnoreturn.h>
#include <string.h>

typedef struct {
    Ast *node;
    Role role;
    size_t file;
} Item;

typedef struct {
    Name name;
    Item declaration;
    LIST(Item) methods;
    Text documentation;
    bool is_exported;
    size_t position; // in `entries`, counted from 1
} Entry;

typedef LIST(Entry *) EntryList;

static Map entries_by_name;
static EntryList entries;
static LIST(Item) methods;
static Text bytes;

static Ast *child(const Ast *node, size_t index) { return node->children.items[index]; }

static noreturn void fail(Span span, const char *message) {
    fprintf(stderr, "%s:%d:%d: error: %s\n", span.source->name, span_line(span), span_column(span),
            message);
    exit(EXIT_FAILURE);
}

static noreturn void fail_on_file(const char *path) {
    perror(path);
    exit(EXIT_FAILURE);
}

static Entry *entry_for(Name name) {
    Entry *entry = map_get(&entries_by_name, name);
    if (entry) return entry;
    entry = NEW(Entry, .name = name, .position = entries.count + 1);
    map_put(&entries_by_name, name, entry);
    PUSH(entries, entry);
    return entry;
}

static bool is_name(const Ast *node, const char *name) {
    return node->kind == AST_NAME && strcmp(node->text, name) == 0;
}

static Ast *without_macros(Ast *node) {
    while (node->kind == AST_MACRO && node->children.count) node = LAST(node->children);
    return node;
}

static Ast *type_head(Ast *type) {
    while (type->kind == AST_CURLY || type->kind == AST_WHERE) type = child(type, 0);
    return type;
}

// The upper bound of the signature's variable of that name: Any if it has none, and NULL if there
// is no such variable.
static Ast *upper_bound(const Ast *signature, const Ast *name) {
    for (; signature->kind == AST_WHERE; signature = child(signature, 0)) {
        for (size_t i = 1; i < signature->children.count; i++) {
            Ast *variable = child(signature, i);
            Ast *declared =
                variable->kind == AST_COMPARISON ? child(variable, 2) : declared_type(variable);
            if (declared->kind != AST_NAME || declared->text != name->text) continue;
            return declared == variable ? NEW(Ast, .kind = AST_NAME, .text = intern("Any"))
                                        : LAST(variable->children);
        }
    }
    return NULL;
}

// The name of the family that holds a type, or of the function that an expression stands for.
static Name filing_name(Ast *type, const Ast *signature) {
    Ast *head = type_head(type);
    if (head->kind == AST_CALL && is_name(child(head, 0), "<:"))
        return filing_name(LAST(head->children), signature);
    if (head->kind == AST_FIELD) head = child(head, 1);
    if (head->kind != AST_NAME || is_name(head, "Union")) return intern("Any");
    Ast *bound = signature ? upper_bound(signature, head) : NULL;
    if (bound) return filing_name(bound, signature);
    if (is_name(head, "NTuple")) return intern("Tuple");
    Ast *declaration = entry_for(head->text)->declaration.node;
    if (!declaration || declaration->kind != AST_CONST) return head->text;
    Ast *value = child(child(declaration, 0), 1);
    return type_head(value)->kind == AST_NAME ? filing_name(value, NULL) : head->text;
}

static void file_method(Item item) {
    Ast *signature = child(without_macros(item.node), 0);
    Ast *callee = definition_target(item.node);
    if (callee->kind == AST_DECLARATION) {
        callee = child(callee, 1);
        bool is_type = callee->kind == AST_CURLY && is_name(child(callee, 0), "Type");
        bool is_function = callee->kind == AST_CALL && is_name(child(callee, 0), "typeof");
        if (is_type || is_function) callee = child(callee, 1);
        else item.role = ROLE_CALLABLE;
    }
    PUSH(entry_for(filing_name(callee, signature))->methods, item);
}

static Entry *named_struct(const Ast *type, const Ast *signature) {
    if (type->kind != AST_NAME || (signature && upper_bound(signature, type))) return NULL;
    Entry *entry = map_get(&entries_by_name, type->text);
    const Ast *declaration = entry ? entry->declaration.node : NULL;
    return declaration && declaration->kind == AST_STRUCT ? entry : NULL;
}

// Whether every value of `type` is an instance of some type of the prelude. They go into `found`.
static bool find_declared(EntryList *found, Ast *type, const Ast *signature) {
    Ast *head = type_head(type);
    if (head->kind != AST_NAME) return false;
    if (type->kind == AST_CURLY && is_name(head, "Union")) {
        bool are_all = type->children.count > 1;
        for (size_t i = 1; i < type->children.count; i++)
            are_all = are_all && find_declared(found, child(type, i), signature);
        return are_all;
    }
    Ast *bound = signature ? upper_bound(signature, head) : NULL;
    // `Type{T} where T<:A` also takes Union{}, for which nothing need be declared.
    if (type->kind == AST_CURLY && is_name(head, "Type"))
        return !(signature && upper_bound(signature, child(type, 1))) &&
               find_declared(found, child(type, 1), signature);
    if (bound) return find_declared(found, bound, signature);
    Entry *entry = map_get(&entries_by_name, head->text);
    Ast *declaration = entry ? entry->declaration.node : NULL;
    if (!declaration) return false;
    if (declaration->kind == AST_CONST)
        return find_declared(found, child(child(declaration, 0), 1), NULL);
    // `Complex{Float16}` needs both, and the parameter is the less likely to be in use.
    Entry *inner = type->kind == AST_CURLY ? named_struct(LAST(type->children), signature) : NULL;
    PUSH(*found, inner ? inner : entry);
    return true;
}

// The kinds of matrix and their styles, which most programs never name.
static bool is_rare(const Entry *entry) {
    const char *folder = strstr(entry->declaration.node->span.source->name, "prelude/stdlib/");
    return folder && strchr(folder + strlen("prelude/stdlib/"), '/');
}

// Like `find_declared`, but only for rare types. They may also be parameters, as in `Type{<:A}`,
// since no method for them has anything to say of Union{}.
static bool find_rare(EntryList *found, Ast *type, const Ast *signature) {
    if (type->kind == AST_WHERE) return find_rare(found, child(type, 0), signature);
    if (type->kind == AST_CALL && is_name(child(type, 0), "<:"))
        return find_rare(found, LAST(type->children), signature);
    Ast *head = type_head(type);
    if (head->kind != AST_NAME || is_name(head, "Vararg")) return false;
    size_t before = found->count, rare_parameters = 0;
    Ast *bound = signature ? upper_bound(signature, head) : NULL;
    if (bound) return find_rare(found, bound, signature);
    Entry *entry = map_get(&entries_by_name, head->text);
    Ast *declaration = entry ? entry->declaration.node : NULL;
    if (declaration && declaration->kind == AST_CONST)
        return find_rare(found, child(child(declaration, 0), 1), NULL);
    if (declaration && is_rare(entry)) {
        PUSH(*found, entry);
        return true;
    }
    for (size_t i = 1; type->kind == AST_CURLY && i < type->children.count; i++)
        rare_parameters += find_rare(found, child(type, i), signature);
    if (is_name(head, "Union") && rare_parameters + 1 < type->children.count) found->count = before;
    return found->count > before;
}

typedef bool TypeFinder(EntryList *found, Ast *type, const Ast *signature);

// The types that the last suitable parameter needs, or none. One that has a default or a `...`
// needs nothing, and nor does the callee, whose table holds the method.
static EntryList needed_types(const Ast *signature, TypeFinder *find) {
    const Ast *call = signature;
    while (call->kind == AST_WHERE || call->kind == AST_DECLARATION) call = child(call, 0);
    for (size_t i = call->children.count; i-- > 1;) {
        Ast *parameter = child(call, i);
        EntryList found = {0};
        if (parameter->kind == AST_DECLARATION && find(&found, child(parameter, 1), signature) &&
            found.count <= MAXIMUM_AWAITED)
            return found;
    }
    return (EntryList){0};
}

static EntryList awaited_types(const Ast *signature) {
    EntryList rare = needed_types(signature, find_rare);
    return rare.count ? rare : needed_types(signature, find_declared);
}

static Entry *defined_entry(const Ast *statement) {
    Ast *target = definition_target(statement);
    if (!target || type_head(target)->kind != AST_NAME) fail(statement->span, "expected a name");
    return entry_for(type_head(target)->text);
}

static void add_documentation(const Ast *text, const Ast *subject) {
    if (text->kind != AST_STRING) fail(text->span, "a docstring here cannot interpolate");
    Text *documentation = &defined_entry(subject)->documentation;
    if (documentation->length) text_append(documentation, "\n\n");
    text_append_bytes(documentation, text->text, text->length);
}

static void add_statement(Ast *statement, size_t file) {
    switch (without_macros(statement)->kind) {
    case AST_EXPORT:
        EACH (name, statement->children) entry_for(name->text)->is_exported = true;
        break;
    case AST_DOCUMENTED:
        add_documentation(child(statement, 0), child(statement, 1));
        // A string above a bare name documents what C defines.
        if (child(statement, 1)->kind != AST_NAME) add_statement(child(statement, 1), file);
        break;
    case AST_MACRO_DEFINITION: add_statement(macro_as_function(statement), file); break;
    case AST_FUNCTION: PUSH(methods, ((Item){statement, ROLE_METHOD, file})); break;
    case AST_STRUCT:
    case AST_ABSTRACT:
    case AST_GLOBAL:
    case AST_CONST: {
        Entry *entry = defined_entry(statement);
        if (entry->declaration.node) fail(statement->span, "this name is declared twice");
        if (statement->kind == AST_MACRO)
            fail(statement->span, "a declaration cannot have a macro");
        entry->declaration = (Item){statement, ROLE_DECLARATION, file};
        break;
    }
    default: fail(statement->span, "expected a definition, a docstring or `export`");
    }
}

static size_t embed_bytes(const char *data, size_t length) {
    size_t offset = bytes.length;
    text_append_bytes(&bytes, data, length);
    text_append_bytes(&bytes, "", 1);
    return offset;
}

static size_t embed_string(const char *string) {
    return *string ? embed_bytes(string, strlen(string)) : 0;
}

// "prelude/numbers/math.jl", wherever the sources lie.
static const char *name_in_core(const char *path) {
    const char *name = path;
    for (const char *next = path; (next = strstr(next, "core/prelude/")); next++)
        name = next + strlen("core/");
    return name;
}

static void add_file(Text *table, const char *path, size_t index) {
    FILE *file = fopen(path, "rb");
    if (!file) fail_on_file(path);
    Text text = {0};
    char buffer[BUFSIZ];
    while (!feof(file) && !ferror(file))
        text_append_bytes(&text, buffer, fread(buffer, 1, sizeof buffer, file));
    if (ferror(file) || fclose(file)) fail_on_file(path);
    SyntaxError error = {0};
    Ast *statements = parse(source_new(path, text_string(&text), text.length), &error);
    if (error.message) fail(error.span, error.message);
    EACH (statement, statements->children) add_statement(statement, index);
    size_t name = embed_string(name_in_core(path));
    text_format(table, "{%zu, %zu, %zu},\n", name, embed_string(text_string(&text)), text.length);
}

static size_t embed_tree(const Ast *node) {
    Text code = {0};
    ast_encode(&code, node);
    return embed_bytes(code.bytes, code.length);
}

static void add_definition(Text *table, Item item) {
    size_t body = 0;
    EntryList awaited = {0};
    if (item.role != ROLE_DECLARATION) {
        Ast *function = without_macros(item.node);
        awaited = awaited_types(child(function, 0));
        body = embed_tree(child(function, 1));
        function->children.items[1] = ast_new(AST_EMPTY, function->span);
    }
    text_format(table, "{%d, %zu, %zu, %zu, {", item.role, item.file, embed_tree(item.node), body);
    for (size_t i = 0; i < MAXIMUM_AWAITED; i++)
        text_format(table, "%zu,", i < awaited.count ? awaited.items[i]->position : 0);
    text_append(table, "}},\n");
}

static void write_names(FILE *out) {
    Text definitions = {0};
    size_t first = 0;
    EACH (entry, entries) {
        if (entry->declaration.node) add_definition(&definitions, entry->declaration);
        EACH (method, entry->methods) add_definition(&definitions, method);
    }
    fprintf(out, "const PreludeDefinition prelude_definitions[] = {\n%s};\n",
            text_string(&definitions));
    // The names lie together, since start-up reads them all.
    size_t *offsets = NEW_ARRAY(size_t, entries.count);
    EACH (entry, entries) offsets[entry_index] = embed_string(entry->name);
    fputs("const PreludeName prelude_names[] = {\n", out);
    EACH (entry, entries) {
        size_t count = entry->methods.count + (entry->declaration.node != NULL);
        fprintf(out, "{%zu, %zu, %zu, %zu, %d},\n", offsets[entry_index],
                embed_string(text_string(&entry->documentation)), first, count, entry->is_exported);
        first += count;
    }
    fprintf(out, "};\nconst size_t prelude_name_count = %zu;\n", entries.count);
}

static void write_bytes(FILE *out) {
    enum { BYTES_PER_LINE = 1024 };
    fputs("const char prelude_bytes[] = \"", out);
    for (size_t i = 0; i < bytes.length; i++) {
        unsigned char byte = (unsigned char)bytes.bytes[i];
        if (byte >= ' ' && byte <= '~' && !strchr("\"\\?", byte)) fputc(byte, out);
        else fprintf(out, "\\%03o", byte);
        if ((i + 1) % BYTES_PER_LINE == 0) fputs("\"\n\"", out);
    }
    fputs("\";\n", out);
}

int main(int count, char **arguments) {
    if (count < 3) {
        fputs("usage: embed OUTPUT.c FILE.jl...\n", stderr);
        return EXIT_FAILURE;
    }
    memory_initialize();
    embed_bytes("", 0);
    Text files = {0};
    for (int i = 2; i < count; i++) add_file(&files, arguments[i], (size_t)i - 2);
    EACH (method, methods) file_method(method);
    FILE *out = fopen(arguments[1], "w");
    if (!out) fail_on_file(arguments[1]);
    fprintf(out, "// Generated by core/prelude/embed.c.\n#include \"core/prelude/index.h\"\n");
    fprintf(out, "const PreludeFile prelude_files[] = {\n%s};\n", text_string(&files));
    fprintf(out, "const size_t prelude_file_count = %d;\n", count - 2);
    write_names(out);
    write_bytes(out);
    if (ferror(out) || fclose(out)) fail_on_file(arguments[1]);
    return EXIT_SUCCESS;
}
