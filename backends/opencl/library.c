#include "backends/opencl/library.h"

#include "core/object/error.h"
#include "core/platform/system.h"

#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>

enum { MOST_PLATFORMS = 16, MOST_DEVICES = 64 };

void opencl_check(cl_int code, const char *action) {
    bool lacks_memory = code == CL_MEM_OBJECT_ALLOCATION_FAILURE || code == CL_OUT_OF_RESOURCES ||
                        code == CL_OUT_OF_HOST_MEMORY;
    if (code != CL_SUCCESS)
        raise_message("ErrorException", "the OpenCL device could not %s%s (error %d)", action,
                      lacks_memory ? ", for lack of memory or other resources" : "", code);
}

void opencl_check_buffer(const Device *device, size_t bytes) {
    cl_ulong most = 0;
    opencl_check(
        device->GetDeviceInfo(device->id, CL_DEVICE_MAX_MEM_ALLOC_SIZE, sizeof most, &most, NULL),
        "tell its largest buffer");
    if (bytes > most)
        raise_message("ErrorException",
                      "an array of %zu bytes is too large for the OpenCL device, whose limit for "
                      "one buffer is %zu bytes; run the expression on parts of it, or without "
                      "device=:opencl",
                      bytes, (size_t)most);
}

// A driver starts threads, which must not take the terminal's signals, and its compiler installs
// handlers of its own.
typedef struct {
    sigset_t mask;
    struct sigaction actions[3];
} Signals;

static const int our_signals[] = {SIGINT, SIGTERM, SIGPIPE};

static Signals hold_signals(void) {
    Signals saved;
    sigset_t held;
    sigemptyset(&held);
    sigaddset(&held, SIGWINCH);
    for (size_t i = 0; i < COUNT(our_signals); i++) {
        sigaddset(&held, our_signals[i]);
        sigaction(our_signals[i], NULL, &saved.actions[i]);
    }
    pthread_sigmask(SIG_BLOCK, &held, &saved.mask);
    return saved;
}

static void restore_signals(const Signals *saved) {
    for (size_t i = 0; i < COUNT(our_signals); i++)
        sigaction(our_signals[i], &saved->actions[i], NULL);
    pthread_sigmask(SIG_SETMASK, &saved->mask, NULL);
}

#define LOAD_OPENCL_MEMBER(name)                                                                   \
    if (!(*(void **)&device->name = dlsym(library, "cl" #name))) return false;

static bool load_functions(Device *device) {
    void *library = open_library("OpenCL", 1, RTLD_NOW | RTLD_LOCAL);
    if (!library) return false;
    OPENCL_FUNCTIONS(LOAD_OPENCL_MEMBER)
    return true;
}

static bool has_double(const Device *device) {
    cl_device_fp_config abilities = 0;
    return device->GetDeviceInfo(device->id, CL_DEVICE_DOUBLE_FP_CONFIG, sizeof abilities,
                                 &abilities, NULL) == CL_SUCCESS &&
           abilities;
}

static bool choose_device(Device *device, cl_device_type type, bool needs_double) {
    cl_platform_id platforms[MOST_PLATFORMS];
    cl_uint count = 0;
    if (device->GetPlatformIDs(MOST_PLATFORMS, platforms, &count) != CL_SUCCESS) return false;
    for (cl_uint i = 0; i < count && i < MOST_PLATFORMS; i++) {
        cl_device_id ids[MOST_DEVICES];
        cl_uint found = 0;
        if (device->GetDeviceIDs(platforms[i], type, MOST_DEVICES, ids, &found) != CL_SUCCESS)
            continue;
        for (cl_uint k = 0; k < found && k < MOST_DEVICES; k++) {
            device->id = ids[k];
            if (!needs_double || has_double(device)) return true;
        }
    }
    return false;
}

static void open_device(Device *device, bool needs_double) {
    Signals signals = hold_signals();
    cl_int code = CL_SUCCESS;
    bool exists =
        load_functions(device) && (choose_device(device, CL_DEVICE_TYPE_GPU, needs_double) ||
                                   choose_device(device, CL_DEVICE_TYPE_ALL, needs_double));
    if (exists) device->context = device->CreateContext(NULL, 1, &device->id, NULL, NULL, &code);
    if (device->context)
        device->queue = device->CreateCommandQueue(device->context, device->id, 0, &code);
    restore_signals(&signals);
    if (!exists && !needs_double && memory_room() != SIZE_MAX)
        raise_message("ErrorException", "there is no OpenCL device, or the limit on memory (ulimit "
                                        "-v or -d) leaves no room for its driver");
    if (!exists)
        raise_message("ErrorException",
                      "there is no OpenCL device%s to run on the CPU, PoCL: "
                      "`apt install pocl-opencl-icd`",
                      needs_double ? " with Float64 (cl_khr_fp64), which this code needs. Write it "
                                     "in Float32, literals too, or install,"
                                   : ". Install your GPU's OpenCL driver or,");
    opencl_check(code, "start");
}

Device *opencl_device(bool needs_double) {
    static Device first, with_double;
    if (!first.queue) open_device(&first, false);
    if (!needs_double || has_double(&first)) return &first;
    if (!with_double.queue) open_device(&with_double, true);
    return &with_double;
}

// Without this option, OpenCL lets a Float32 division or square root be some ULP off.
static const char *build_options(const Device *device) {
    cl_device_fp_config abilities = 0;
    device->GetDeviceInfo(device->id, CL_DEVICE_SINGLE_FP_CONFIG, sizeof abilities, &abilities,
                          NULL);
    return abilities & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT
               ? "-w -cl-fp32-correctly-rounded-divide-sqrt"
               : "-w";
}

static noreturn void raise_build_log(const Device *device, cl_program program) {
    size_t size = 0;
    device->GetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = allocate(size + 1);
    device->GetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    device->ReleaseProgram(program);
    raise_message("ErrorException", "the OpenCL device could not build the kernel:\n%s", log);
}

cl_kernel opencl_kernel(Device *device, const char *source, const char *name) {
    source = intern(source);
    if (map_get(&device->kernels, source)) return map_get(&device->kernels, source);
    cl_int code;
    cl_program program = device->CreateProgramWithSource(device->context, 1, &source, NULL, &code);
    opencl_check(code, "take the kernel's source");
    const char *options = build_options(device);
    Signals signals = hold_signals();
    code = device->BuildProgram(program, 1, &device->id, options, NULL, NULL);
    restore_signals(&signals);
    if (code != CL_SUCCESS) raise_build_log(device, program);
    cl_kernel kernel = device->CreateKernel(program, name, &code);
    device->ReleaseProgram(program);
    opencl_check(code, "make the kernel");
    map_put(&device->kernels, source, kernel);
    return kernel;
}
