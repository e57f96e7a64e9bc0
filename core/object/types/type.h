// Types. They are values, and they are interned: equal types are the same pointer. One that
// nothing refers to is collected, since each different dotted expression makes dozens.
//
// A parameter that is not a type, such as the 2 of `Array{T, 2}`, is wrapped in a TYPE_VALUE node,
// so that every algorithm here sees one kind of tree. `type_as_value` takes the wrapper off.
#pragma once

#include "core/support/memory.h"
#include "core/support/table.h"
#include "core/support/text.h"

typedef struct Type Type;
typedef struct Module Module;
typedef struct Layout Layout;
typedef struct MethodTable MethodTable;
typedef LIST(Type *) TypeList;
typedef LIST(Name) NameList;

// The header of every object. Its data follows.
typedef struct Value {
    Type *type;
} Value;

typedef enum {
    SCALAR_NONE,
    SCALAR_BOOL,
    SCALAR_SIGNED,
    SCALAR_UNSIGNED, // Char too
    SCALAR_FLOAT,
} ScalarKind;

// What one `struct` or `abstract type` declares: `Complex`, whatever its parameters.
typedef struct Family {
    Name name;
    uint64_t hash;
    Module *module;
    Type *wrapper;        // the type that the name stands for, with a `where` for each variable
    TypeList variables;   // the declared parameters
    Type *supertype;      // in terms of the variables
    NameList field_names; // with field_types, set before the first instance is laid out
    TypeList field_types; // in terms of the variables
    size_t initialized;   // how many fields every `new` sets; SIZE_MAX for all
    bool is_abstract, is_mutable;
    bool is_opaque;   // a C structure, such as String or Array
    bool is_function; // a named function's type, or a closure's
    bool is_closure;
    Value *builtin;    // the function in C whose type this is, or NULL
    ScalarKind scalar; // of a primitive type
    unsigned bytes;    // of a primitive type
    // Methods whose callee is an instance, and methods whose callee is the type itself.
    MethodTable *methods, *constructors;
} Family;

typedef enum {
    TYPE_BOTTOM,   // Union{}
    TYPE_DATA,     // family{parameters...}
    TYPE_UNION,    // parameters: two or more members, in a canonical order
    TYPE_WHERE,    // body where variable
    TYPE_VARIABLE, // lower <: name <: upper; never interned
    TYPE_VARARG,   // Vararg{element, length}; length is NULL when it is free
    TYPE_VALUE,    // value
} TypeKind;

struct Type {
    Value header;
    TypeKind kind;
    bool is_concrete;
    bool is_kind; // its instances are types
    bool is_kept; // for good, for the sake of instances that the collector does not scan
    uint32_t depth;
    uint64_t hash;
    TypeList free_variables;
    TypeList parameters;
    union {
        Family *family;
        struct {
            Type *variable, *body;
        };
        struct {
            Name name;
            Type *lower, *upper;
        };
        struct {
            Type *element, *length;
        };
        Value *value;
    };
    // Computed on first use.
    Type *supertype, *singleton_type;
    const Layout *layout;
    TypeList *fields;
};

// The types that C knows by name. Each is bound in Base; one with parameters is its wrapper.
// clang-format off
#define CORE_TYPES(X)                                                                              \
    X(any)                                                                                         \
    X(bottom) X(type) X(data_type) X(union_type) X(union_all) X(bottom_type) X(type_var)           \
        X(vararg_type) X(vararg) X(tuple) X(named_tuple) X(function) X(builtin) X(module)          \
            X(symbol) X(string) X(nothing) X(boolean) X(character) X(int8) X(int16) X(int32)       \
                X(int64) X(uint8) X(uint16) X(uint32) X(uint64) X(float32) X(float64) X(array)     \
                    X(box) X(handle)
// clang-format on

#define AS_TYPE_MEMBER(name) Type *name;
extern struct CoreTypes {
    CORE_TYPES(AS_TYPE_MEMBER)
    Family *array_family;
} types;

// Declares a family with no fields and Any above it. The caller then fills in the rest.
Family *family_new(Name name, Module *module, TypeList variables, bool is_abstract);
// The family of a data type, under any `where`s; NULL for other kinds.
Family *type_family(const Type *type);

// These check nothing. `type_apply` is the checked form, for `T{parameters...}`.
Type *type_data(Family *family, Type *const *parameters, size_t count);
Type *type_tuple(Type *const *elements, size_t count);
Type *type_union(Type *const *members, size_t count);
Type *type_where(Type *variable, Type *body);
Type *type_variable(Name name, Type *lower, Type *upper);
Type *type_vararg(Type *element, Type *length);
Type *type_singleton(Type *type); // Type{type}
Type *type_int_tuple(size_t length);
Type *type_array(Type *element, size_t rank);
Type *type_apply(Value *head, Value *const *parameters, size_t count);

Type *type_from_value(Value *parameter); // raises if it cannot be a parameter
Type *type_wrap_value(Value *value);
Value *type_as_value(Type *parameter);
Type *type_substitute(Type *type, Type *const *variables, Type *const *replacements, size_t count);
Type *type_unwrap(const Type *type);              // without its outer `where`s
Type *type_rewrap(Type *part, const Type *whole); // under the `where`s of `whole`
Type *type_vararg_of(const Type *tuple); // its last element if that is a Vararg, or else NULL

Type *type_supertype(Type *type);
const TypeList *type_fields(Type *type);
// The position of a field from 0, or -1.
ptrdiff_t type_field_index(Type *type, Name name);
Name type_field_name(Type *type, size_t index); // NULL in a tuple

bool type_has_free(const Type *type, const Type *variable);
bool type_is_tuple(const Type *type);
static inline bool type_is_array(const Type *type) {
    return type->kind == TYPE_DATA && type->family == types.array_family;
}
// Whether it or one of its parameters, however deep, is the user's, or lies below `outer`.
bool type_mentions_user(const Type *type);
bool type_mentions(Type *type, Type *outer);
// The members of a union. Any other type but Union{} is its own one member.
TypeList type_members(Type *type);
// The X of `Type{X}` when X has no free variables, else NULL.
Type *type_singleton_parameter(const Type *type);
// Whether all values of the type dispatch alike: `Type{Int}` does and `DataType` does not.
bool type_is_exact(const Type *type);

bool is_subtype(Type *left, Type *right);
// Whether `arguments`, a tuple type, matches `signature`. `bindings` gets a type for each outer
// `where` of the signature, outermost first, or NULL where the match does not decide it.
bool signature_matches(Type *arguments, Type *signature, TypeList *bindings);
bool signature_is_more_specific(Type *left, Type *right);
// The nearest common supertype that is not a union.
Type *type_join(Type *left, Type *right);
// The type of the values that are of both, or NULL where that cannot be told exactly.
Type *type_intersection(Type *left, Type *right);

// As Julia shows it: `Vector{Int64}`.
const char *type_text(Type *type);
// The same without aliases: `Array{Int64, 1}`.
const char *type_text_unaliased(Type *type);
