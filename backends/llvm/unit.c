#include "backends/llvm/emitter.h"
#include "core/infer/inlined_math.h"
#include "core/ir/passes.h"

#include <llvm-c/DebugInfo.h>

#include <llvm-c/Transforms/PassBuilder.h>

#define COMBINE "instcombine<no-verify-fixpoint>"
#define SCALAR_PASSES                                                                              \
    "early-cse<memssa>,simplifycfg," COMBINE ",jump-threading,correlated-propagation,simplifycfg," \
    "loop-mssa(licm<no-allowspeculation>,loop-rotate,licm,simple-loop-unswitch),gvn,"

// A kernel comes vectorised and scheduled, so LLVM only tidies it and selects instructions.
static const char kernel_passes[] = "function(early-cse," COMBINE ",simplifycfg,loop-mssa(licm))";
// Once the loop is rotated, its accumulators move into registers.
static const char reduction_passes[] =
    "function(early-cse," COMBINE ",simplifycfg,loop-mssa(loop-rotate,licm),simplifycfg)";
static const char method_passes[] =
    "function(" SCALAR_PASSES "constraint-elimination,loop(indvars)," COMBINE
    ",jump-threading,simplifycfg,adce)";

static LLVMTypeRef function_type(const Emitter *emitter) {
    const IrFunction *function = emitter->function;
    const InstructionList *parameters = &function->body->parameters;
    unsigned count = (unsigned)function->result_types.count;
    LLVMTypeRef inputs[parameters->count + 1], outputs[count + 1];
    EACH (parameter, *parameters) inputs[parameter_index] = llvm_type(emitter, parameter->type, 0);
    EACH (type, function->result_types) outputs[type_index] = llvm_type(emitter, type, 0);
    return LLVMFunctionType(result_type(emitter, outputs, count), inputs,
                            (unsigned)parameters->count, false);
}

// LLVM keeps names that start with `llvm.`, and writes a backslash into assembly unescaped.
static const char *symbol_for(Name name) {
    if (strchr(name, '\\')) return "backslash";
    return strncmp(name, "llvm.", 5) ? name : format("_%s", name);
}

static void declare_function(Emitter *emitter) {
    Unit *unit = emitter->unit;
    unit->function =
        LLVMAddFunction(unit->module, symbol_for(emitter->function->name), function_type(emitter));
    add_attribute(unit->function, "nounwind", 0);
    if (unit->has_accumulators) add_attribute_at(unit->function, 1, "noalias", 0);
    // LLVM would take a libm name to mean libm's function.
    if (!unit->is_kernel) add_attribute(unit->function, "nobuiltin", 0);
    EACH (parameter, emitter->function->body->parameters) {
        LLVMValueRef value = emitter->values[parameter->id] =
            LLVMGetParam(unit->function, (unsigned)parameter_index);
        if (parameter->index) {
            add_attribute_at(unit->function, (unsigned)parameter_index + 1, "dereferenceable",
                             parameter->index);
            add_attribute_at(unit->function, (unsigned)parameter_index + 1, "align", sizeof(Value));
        }
        if (parameter->name) LLVMSetValueName2(value, parameter->name, strlen(parameter->name));
    }
}

// Line k of the imaginary source file stands for origin k.
static LLVMDIBuilderRef begin_origins(Emitter *emitter) {
    Unit *unit = emitter->unit;
    LLVMDIBuilderRef builder = LLVMCreateDIBuilder(unit->module);
    LLVMMetadataRef file = LLVMDIBuilderCreateFile(builder, "origins", 7, "", 0);
    LLVMDIBuilderCreateCompileUnit(builder, LLVMDWARFSourceLanguageJulia, file, "dotlens", 7, true,
                                   "", 0, 0, "", 0, LLVMDWARFEmissionLineTablesOnly, 0, false,
                                   false, "", 0, "", 0);
    LLVMMetadataRef type =
        LLVMDIBuilderCreateSubroutineType(builder, file, NULL, 0, LLVMDIFlagZero);
    emitter->scope = LLVMDIBuilderCreateFunction(builder, file, "code", 4, "", 0, file, 0, type,
                                                 false, true, 0, LLVMDIFlagZero, true);
    LLVMSetSubprogram(unit->function, emitter->scope);
    LLVMAddModuleFlag(unit->module, LLVMModuleFlagBehaviorWarning, "Debug Info Version", 18,
                      LLVMValueAsMetadata(llvm_int(emitter, 32, LLVMDebugMetadataVersion())));
    PUSH(unit->origins, NULL);
    return builder;
}

static void set_target(const Unit *unit) {
    char *triple = LLVMGetTargetMachineTriple(unit->target->machine);
    LLVMSetTarget(unit->module, triple);
    LLVMDisposeMessage(triple);
    LLVMTargetDataRef layout = LLVMCreateTargetDataLayout(unit->target->machine);
    LLVMSetModuleDataLayout(unit->module, layout);
    LLVMDisposeTargetData(layout);
}

Unit *unit_new(const IrFunction *function, const Target *target, bool is_for_listing) {
    function = split_vectors(expand_inlined_math(function));
    memory_require_room();
    LLVMContextRef context = LLVMContextCreate();
    LLVMContextSetDiscardValueNames(context, !is_for_listing);
    Unit *unit =
        NEW(Unit, .target = target, .context = context,
            .module = LLVMModuleCreateWithNameInContext("dotlens", context),
            .is_kernel = function->is_kernel, .has_accumulators = function->has_accumulators);
    if (target->machine) set_target(unit);
    Emitter emitter = {.unit = unit,
                       .function = function,
                       .context = context,
                       .builder = LLVMCreateBuilderInContext(context),
                       .values = NEW_ARRAY(LLVMValueRef, function->id_count)};
    declare_function(&emitter);
    LLVMDIBuilderRef origins = is_for_listing ? begin_origins(&emitter) : NULL;
    emit_body(&emitter);
    if (origins) {
        LLVMDIBuilderFinalize(origins);
        LLVMDisposeDIBuilder(origins);
    }
    LLVMDisposeBuilder(emitter.builder);
    if (target->adapt) target->adapt(unit);
    return unit;
}

static void store_results(const Emitter *emitter, LLVMValueRef words, LLVMValueRef call) {
    LLVMTypeKind kind = LLVMGetTypeKind(LLVMTypeOf(call));
    if (kind != LLVMStructTypeKind && kind != LLVMVoidTypeKind) store_word(emitter, words, 0, call);
    for (unsigned i = 0;
         kind == LLVMStructTypeKind && i < LLVMCountStructElementTypes(LLVMTypeOf(call)); i++)
        store_word(emitter, words, i, LLVMBuildExtractValue(emitter->builder, call, i, ""));
}

void unit_add_entry(Unit *unit, const char *name) {
    Emitter emitter = {.unit = unit,
                       .context = unit->context,
                       .builder = LLVMCreateBuilderInContext(unit->context)};
    LLVMTypeRef pointers[] = {llvm_type(&emitter, types.any, 0), llvm_type(&emitter, types.any, 0)};
    LLVMValueRef entry =
        LLVMAddFunction(unit->module, name,
                        LLVMFunctionType(LLVMVoidTypeInContext(unit->context), pointers, 2, false));
    add_attribute(entry, "nounwind", 0);
    LLVMPositionBuilderAtEnd(emitter.builder,
                             LLVMAppendBasicBlockInContext(unit->context, entry, "entry"));
    LLVMValueRef words = LLVMGetParam(entry, 0);
    unsigned count = LLVMCountParams(unit->function);
    LLVMValueRef arguments[count + 1];
    for (unsigned i = 0; i < count; i++)
        arguments[i] = load_word(&emitter, words, i, LLVMTypeOf(LLVMGetParam(unit->function, i)));
    store_results(&emitter, words,
                  LLVMBuildCall2(emitter.builder, LLVMGlobalGetValueType(unit->function),
                                 unit->function, arguments, count, ""));
    LLVMBuildRetVoid(emitter.builder);
    LLVMDisposeBuilder(emitter.builder);
}

void unit_run_passes(const Unit *unit, const char *passes) {
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    expect_success(LLVMRunPasses(unit->module, passes, unit->target->machine, options), "optimise");
    LLVMDisposePassBuilderOptions(options);
}

void unit_optimize(Unit *unit) {
    const char *passes = method_passes;
    if (unit->is_kernel) passes = unit->has_accumulators ? reduction_passes : kernel_passes;
    unit_run_passes(unit, passes);
}

void unit_dispose(Unit *unit) {
    LLVMDisposeModule(unit->module);
    LLVMContextDispose(unit->context);
}
