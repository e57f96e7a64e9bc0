#include "core/object/types/bootstrap.h"

#include "core/object/method.h"
#include "core/object/types/layout.h"

static void export_value(const char *name, Value *value) {
    Binding *binding = module_binding(base_module, intern(name));
    binding_define(binding, value);
    binding->is_exported = true;
}

static Family *declare(const char *name, Type *supertype, const char *variables, bool is_abstract) {
    TypeList parameters = {0};
    for (const char *letter = variables; *letter; letter++)
        PUSH(parameters, type_variable(intern_bytes(letter, 1), types.bottom, types.any));
    Family *family = family_new(intern(name), base_module, parameters, is_abstract);
    family->supertype = supertype;
    export_value(name, &family->wrapper->header);
    return family;
}

static Type *abstract(const char *name, Type *supertype) {
    return declare(name, supertype, "", true)->wrapper;
}

static Type *opaque(const char *name, Type *supertype) {
    Family *family = declare(name, supertype, "", false);
    family->is_opaque = true;
    return family->wrapper;
}

static Type *primitive(const char *name, Type *supertype, ScalarKind scalar, unsigned bytes) {
    Family *family = declare(name, supertype, "", false);
    family->scalar = scalar;
    family->bytes = bytes;
    return family->wrapper;
}

static Type *kind(const char *name) {
    Type *type = opaque(name, types.any);
    type->is_kind = true;
    return type;
}

static Type *hidden(const char *name, Type *type) {
    module_binding(base_module, intern(name))->is_exported = false;
    return type;
}

// DataType is its own type, and Any its own supertype, so the first few are patched afterwards.
static void declare_kinds(void) {
    types.any = abstract("Any", NULL);
    types.any->family->supertype = types.any;
    types.data_type = kind("DataType");
    types.any->header.type = types.data_type->header.type = types.data_type;
    types.union_type = kind("Union");
    types.union_all = kind("UnionAll");
    types.bottom_type = hidden("TypeofBottom", kind("TypeofBottom"));
    types.bottom = NEW(Type, .header = {types.bottom_type}, .kind = TYPE_BOTTOM);
    types.type_var = opaque("TypeVar", types.any);
    types.vararg_type = hidden("TypeofVararg", opaque("TypeofVararg", types.any));
    types.vararg = type_vararg(types.any, NULL);
    export_value("Vararg", &types.vararg->header);
    types.type = declare("Type", types.any, "T", true)->wrapper;
}

static void declare_tuples(void) {
    Family *tuple = family_new(intern("Tuple"), base_module, (TypeList){0}, false);
    types.tuple = tuple->wrapper; // `Tuple{}`, so that the next type is known for a tuple
    types.tuple = tuple->wrapper = type_data(tuple, &types.vararg, 1);
    export_value("Tuple", &types.tuple->header);
    types.named_tuple = declare("NamedTuple", types.any, "nT", false)->wrapper;
    types.named_tuple->variable->name = intern("names");
}

static void declare_numbers(void) {
    Type *real = abstract("Real", abstract("Number", types.any));
    Type *floating = abstract("AbstractFloat", real), *integer = abstract("Integer", real);
    Type *with_sign = abstract("Signed", integer), *without_sign = abstract("Unsigned", integer);
    types.boolean = primitive("Bool", integer, SCALAR_BOOL, 1);
    types.int8 = primitive("Int8", with_sign, SCALAR_SIGNED, 1);
    types.int16 = primitive("Int16", with_sign, SCALAR_SIGNED, 2);
    types.int32 = primitive("Int32", with_sign, SCALAR_SIGNED, 4);
    types.int64 = primitive("Int64", with_sign, SCALAR_SIGNED, 8);
    types.uint8 = primitive("UInt8", without_sign, SCALAR_UNSIGNED, 1);
    types.uint16 = primitive("UInt16", without_sign, SCALAR_UNSIGNED, 2);
    types.uint32 = primitive("UInt32", without_sign, SCALAR_UNSIGNED, 4);
    types.uint64 = primitive("UInt64", without_sign, SCALAR_UNSIGNED, 8);
    types.float32 = primitive("Float32", floating, SCALAR_FLOAT, 4);
    types.float64 = primitive("Float64", floating, SCALAR_FLOAT, 8);
    types.character = primitive("Char", abstract("AbstractChar", types.any), SCALAR_UNSIGNED, 4);
}

static Family *array_family(const char *name, Family *above, bool is_abstract) {
    Family *family = declare(name, types.any, "TN", is_abstract);
    if (above) family->supertype = type_data(above, family->variables.items, 2);
    return family;
}

static void declare_objects(void) {
    Family *dense = array_family("DenseArray", array_family("AbstractArray", NULL, true), true);
    Family *array = array_family("Array", dense, false);
    array->is_opaque = array->is_mutable = true;
    types.array = array->wrapper;
    types.array_family = array;
    types.string = opaque("String", abstract("AbstractString", types.any));
    types.symbol = opaque("Symbol", types.any);
    types.module = opaque("Module", types.any);
    types.function = abstract("Function", types.any);
    types.builtin = hidden("Builtin", abstract("Builtin", types.function));
    types.handle = hidden("Handle", opaque("Handle", types.any));
    types.nothing = declare("Nothing", types.any, "", false)->wrapper;
    Family *box = declare("Box", types.any, "", false);
    box->is_mutable = true;
    box->initialized = 0;
    PUSH(box->field_names, intern("contents"));
    PUSH(box->field_types, types.any);
    types.box = hidden("Box", box->wrapper);
}

void bootstrap(void) {
    base_module = module_new(intern("Base"), NULL);
    declare_kinds();
    declare_tuples();
    declare_numbers();
    declare_objects();
    base_module->header.type = types.module;
    main_module = module_new(intern("Main"), NULL);
    module_add_evaluators(main_module);
    base_module->parent = main_module->parent = main_module;
    export_value("Base", &base_module->header);
    export_value("Main", &main_module->header);
    nothing_value = value_allocate(types.nothing);
    export_value("nothing", nothing_value);
    keyword_call = function_new(intern("kwcall"), base_module);
    binding_define(module_binding(base_module, intern("kwcall")), keyword_call);
}
