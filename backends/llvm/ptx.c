// Lists PTX that a driver can load as it is: the math that it needs of libdevice is linked in.
#include "backends/llvm/device.h"
#include "core/object/error.h"

#include <limits.h>
#include <llvm-c/BitReader.h>
#include <llvm-c/DebugInfo.h>
#include <llvm-c/Linker.h>
#include <stdlib.h>
#include <unistd.h>

#define LIBDEVICE "nvvm/libdevice/libdevice.10.bc"

// Under CUDA_HOME if that is set, and else beside the ptxas on the PATH. It may not exist.
static const char *libdevice_path(void) {
    const char *home = getenv("CUDA_HOME"), *path = getenv("PATH");
    if (home && *home) return format("%s/" LIBDEVICE, home);
    char *folders = (char *)format("%s", path ? path : ""), program[PATH_MAX];
    for (const char *folder; (folder = strsep(&folders, ":"));)
        if (realpath(format("%s/ptxas", folder), program))
            return format("%.*s/../" LIBDEVICE, (int)(strrchr(program, '/') - program), program);
    return "";
}

static bool needs_libdevice(LLVMModuleRef module) {
    for (LLVMValueRef function = LLVMGetFirstFunction(module); function;
         function = LLVMGetNextFunction(function))
        if (LLVMIsDeclaration(function) && !LLVMGetIntrinsicID(function)) return true;
    return false;
}

// LLVM's own handler ends the process on a file that it cannot read.
static void ignore_diagnostic(LLVMDiagnosticInfoRef diagnostic, void *context) {
    (void)diagnostic, (void)context;
}

static LLVMModuleRef read_libdevice(const Unit *unit) {
    LLVMMemoryBufferRef bitcode;
    char *message = NULL;
    if (LLVMCreateMemoryBufferWithContentsOfFile(libdevice_path(), &bitcode, &message)) {
        LLVMDisposeMessage(message);
        return NULL;
    }
    LLVMModuleRef library = NULL;
    LLVMContextSetDiagnosticHandler(unit->context, ignore_diagnostic, NULL);
    bool has_failed = LLVMParseBitcodeInContext2(unit->context, bitcode, &library);
    LLVMDisposeMemoryBuffer(bitcode);
    return has_failed ? NULL : library;
}

static void change_linkage(LLVMModuleRef module, LLVMLinkage from, LLVMLinkage to) {
    for (LLVMValueRef function = LLVMGetFirstFunction(module); function;
         function = LLVMGetNextFunction(function))
        if (!LLVMIsDeclaration(function) && LLVMGetLinkage(function) == from)
            LLVMSetLinkage(function, to);
}

// The linker takes a `linkonce` function only if something calls it.
static void link_libdevice(const Unit *unit) {
    LLVMModuleRef library = read_libdevice(unit);
    if (!library) return;
    LLVMSetTarget(library, LLVMGetTarget(unit->module));
    LLVMSetDataLayout(library, LLVMGetDataLayoutStr(unit->module));
    change_linkage(library, LLVMExternalLinkage, LLVMLinkOnceODRLinkage);
    if (LLVMLinkModules2(unit->module, library)) return;
    change_linkage(unit->module, LLVMLinkOnceODRLinkage, LLVMInternalLinkage);
    // On its own, since it works on functions in some versions of LLVM and on modules in others.
    unit_run_passes(unit, "nvvm-reflect");
    unit_run_passes(unit, "always-inline,function(sroa,early-cse,instcombine<no-verify-fixpoint>,"
                          "simplifycfg),globaldce");
}

static char *assembly_of(const Unit *unit) {
    LLVMMemoryBufferRef buffer;
    char *message;
    if (LLVMTargetMachineEmitToMemoryBuffer(unit->target->machine, unit->module, LLVMAssemblyFile,
                                            &message, &buffer))
        fatal("LLVM could not write PTX: %s", message);
    char *text = (char *)format("%.*s", (int)LLVMGetBufferSize(buffer), LLVMGetBufferStart(buffer));
    LLVMDisposeMemoryBuffer(buffer);
    return text;
}

MachineLines ptx_lines(FunctionList functions, const ListingStyle *style) {
    Unit *whole = NULL;
    Map names = {0};
    EACH (function, functions) {
        Unit *unit = listed_unit(function, style, &names);
        LLVMStripModuleDebugInfo(unit->module);
        if (whole) merge_units(whole, unit);
        else whole = unit;
    }
    MachineLines lines = {0};
    if (!whole) return lines;
    if (needs_libdevice(whole->module)) link_libdevice(whole);
    if (needs_libdevice(whole->module))
        PUSH(lines, ((MachineLine){.text = "The __nv_ functions remain to be linked: no readable "
                                           "libdevice is under CUDA_HOME or beside ptxas.",
                                   .role = MACHINE_REMARK}));
    char *text = assembly_of(whole);
    unit_dispose(whole);
    size_t defined = 0;
    for (const char *line; (line = take_line(&text));) {
        if (!*line || starts_with(line + strspn(line, "\t"), "//")) continue;
        bool is_start = starts_with(line, ".visible ");
        defined += is_start;
        PUSH(lines, ((MachineLine){line, is_start ? MACHINE_START : MACHINE_CODE,
                                   defined ? defined - 1 : 0, NULL}));
    }
    return lines;
}
