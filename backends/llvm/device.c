// What sets a device apart for LLVM: its address space, its calling conventions, the index of a
// work item, and a library for math. `llvm.sin` would be a fatal error on NVPTX.
#include "backends/llvm/device.h"

#include "core/object/error.h"

enum { GLOBAL_MEMORY = 1 };

// NVPTX computes `frem` by a division, which is not exact.
static bool is_library_call(Primitive primitive) {
    return primitives[primitive].group == GROUP_MATH || primitive == PRIMITIVE_REM_FLOAT;
}

static const char *library_name(Primitive primitive) {
    const char *meaning = primitives[primitive].meaning;
    return format("%.*s", (int)strcspn(meaning, "("), meaning);
}

static const char *spir_spelling(Primitive primitive) {
    return is_library_call(primitive) ? library_name(primitive) : "native";
}

static const char *cuda_spelling(Primitive primitive) {
    return is_library_call(primitive) ? format("__nv_%s", library_name(primitive)) : "native";
}

static Instruction *spir_work_item(Builder *builder, unsigned axis) {
    Instruction *number = ir_constant(box_bits(types.uint32, axis));
    return emit_external(builder, "_Z13get_global_idj", types.int64,
                         (InstructionList){&number, 1, 1});
}

static Instruction *special_register(Builder *builder, const char *name, unsigned axis) {
    Instruction *value =
        emit_external(builder, format("llvm.nvvm.read.ptx.sreg.%s.%c", name, "xyz"[axis]),
                      types.uint32, (InstructionList){0});
    value->name = intern(name);
    return ir_emit_primitive(builder, PRIMITIVE_CAST_NUMBER, types.int64, &value);
}

static Instruction *cuda_work_item(Builder *builder, unsigned axis) {
    Instruction *block = special_register(builder, "ctaid", axis);
    Instruction *first = ir_emit_operation(builder, PRIMITIVE_MUL_INT, block,
                                           special_register(builder, "ntid", axis));
    return ir_emit_operation(builder, PRIMITIVE_ADD_INT, first,
                             special_register(builder, "tid", axis));
}

static Instruction *cuda_grid_length(Builder *builder, unsigned axis) {
    Instruction *blocks = special_register(builder, "nctaid", axis);
    return ir_emit_operation(builder, PRIMITIVE_MUL_INT, blocks,
                             special_register(builder, "ntid", axis));
}

const Platform spir_platform = {
    .name = "OpenCL", .spell = spir_spelling, .work_item = spir_work_item, .needs_offsets = true};
// The limits are on blocks, so a grid within them can be launched with a block of any size.
const Platform cuda_platform = {.name = "CUDA",
                                .spell = cuda_spelling,
                                .work_item = cuda_work_item,
                                .grid_length = cuda_grid_length,
                                .longest_grid = {INT32_MAX, UINT16_MAX, UINT16_MAX}};

// OpenCL's functions are overloaded, so their names are mangled as C++'s are.
static Instruction *call_library(Builder *builder, Instruction *instruction, void *platform) {
    if (instruction->op != IR_PRIMITIVE || !is_library_call(instruction->primitive))
        return instruction;
    const char *name = ((const Platform *)platform)->spell(instruction->primitive);
    bool is_single = instruction->type == types.float32;
    name = platform == &cuda_platform
               ? format("%s%s", name, is_single ? "f" : "")
               : format("_Z%zu%s%.*s", strlen(name), name, (int)instruction->operands.count,
                        is_single ? "ff" : "dd");
    Instruction *call = emit_external(builder, name, instruction->type, instruction->operands);
    call->name = instruction->name;
    return call;
}

const IrFunction *device_function(const Portable *portable) {
    rewrite(portable->function, call_library, (void *)portable->platform);
    return portable->function;
}

// Debian's LLVM has no machine for spir64, but its verifier and passes need none.
static void adapt_to_spir(const Unit *unit) {
    LLVMSetTarget(unit->module, "spir64-unknown-unknown");
    LLVMSetDataLayout(unit->module, "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-"
                                    "v256:256-v512:512-v1024:1024-G1");
    for (LLVMValueRef function = LLVMGetFirstFunction(unit->module); function;
         function = LLVMGetNextFunction(function)) {
        if (LLVMGetIntrinsicID(function)) continue;
        bool is_entry = function == unit->function && unit->is_kernel;
        LLVMSetFunctionCallConv(function, is_entry ? LLVMSPIRKERNELCallConv : LLVMSPIRFUNCCallConv);
        for (LLVMUseRef use = LLVMGetFirstUse(function); use; use = LLVMGetNextUse(use))
            LLVMSetInstructionCallConv(LLVMGetUser(use), LLVMSPIRFUNCCallConv);
    }
}

static void adapt_to_cuda(const Unit *unit) {
    if (unit->is_kernel) LLVMSetFunctionCallConv(unit->function, LLVMPTXKernelCallConv);
}

const Target *spir_target(void) {
    static const Target target = {.address_space = GLOBAL_MEMORY, .adapt = adapt_to_spir};
    return &target;
}

static LLVMTargetMachineRef cuda_machine(const char *cpu) {
    static const char triple[] = "nvptx64-nvidia-cuda";
    LLVMInitializeNVPTXTargetInfo();
    LLVMInitializeNVPTXTarget();
    LLVMInitializeNVPTXTargetMC();
    LLVMInitializeNVPTXAsmPrinter();
    LLVMTargetRef architecture;
    char *message;
    if (LLVMGetTargetFromTriple(triple, &architecture, &message)) fatal("%s", message);
    return LLVMCreateTargetMachine(architecture, triple, cpu, "", LLVMCodeGenLevelDefault,
                                   LLVMRelocDefault, LLVMCodeModelDefault);
}

const Target *cuda_target(const char *cpu) {
    static const char processors[] =
        " sm_50 sm_52 sm_53 sm_60 sm_61 sm_62 sm_70 sm_72 sm_75 sm_80 sm_86 sm_87 sm_89 sm_90 ";
    static Map targets;
    Name name = intern(cpu ? cpu : "sm_80");
    if (strchr(name, ' ') || !strstr(processors, format(" %s ", name)))
        raise_message("ArgumentError", "cpu=\"%s\" is not among CUDA's:%.*s", name,
                      (int)strlen(processors) - 1, processors);
    if (!map_get(&targets, name))
        map_put(&targets, name,
                NEW(Target, .cpu = name, .features = "", .machine = cuda_machine(name),
                    .address_space = GLOBAL_MEMORY, .adapt = adapt_to_cuda));
    return map_get(&targets, name);
}
