// Each array is copied to the device, and those that the kernel writes are copied back unless an
// element has failed.
#include "backends/opencl/run.h"

#include "backends/c/c.h"
#include "backends/opencl/library.h"
#include "core/broadcast/nest/bits.h"
#include "core/broadcast/nest/kernel.h"

typedef struct {
    const Device *device;
    const Portable *portable;
    const Sample *sample;
    cl_mem *buffers; // by input
} Run;

static size_t byte_size(const Input *input, const Given *array) {
    return (size_t)array->length * layout_of(input->element)->size;
}

static void check_buffers(const Run *run) {
    EACH (input, run->portable->inputs)
        if (input->element)
            opencl_check_buffer(run->device, byte_size(input, &run->sample->data[input_index]));
}

static cl_int pass_input(const Run *run, cl_kernel kernel, size_t index) {
    const Input *input = run->portable->inputs.items[index];
    const Given *given = &run->sample->data[index];
    if (!input->element)
        return run->device->SetKernelArg(kernel, (cl_uint)index,
                                         input->parameter->type->family->bytes, &given->bits);
    cl_int code = CL_SUCCESS;
    if (given->length && given->holder == index)
        run->buffers[index] =
            run->device->CreateBuffer(run->device->context, CL_MEM_COPY_HOST_PTR,
                                      byte_size(input, given), given->data, &code);
    return code ? code
                : run->device->SetKernelArg(kernel, (cl_uint)index, sizeof(cl_mem),
                                            &run->buffers[given->holder]);
}

static cl_int fetch(const Run *run, size_t index) {
    const Given *given = &run->sample->data[index];
    assert(run->portable->inputs.items[index]->element);
    if (!given->length) return CL_SUCCESS;
    return run->device->EnqueueReadBuffer(run->device->queue, run->buffers[given->holder], CL_TRUE,
                                          0, byte_size(run->portable->inputs.items[index], given),
                                          given->data, 0, NULL, NULL);
}

// A driver chooses groups that divide the grid, so a long axis of prime length would get groups
// of 1.
static cl_int enqueue(const Run *run, cl_kernel kernel) {
    enum { GROUP = 64 };
    size_t grid[GRID_AXES];
    for (size_t axis = 0; axis < GRID_AXES; axis++) grid[axis] = (size_t)run->sample->grid[axis];
    if (run->portable->axes.count) grid[0] = (grid[0] + GROUP - 1) / GROUP * GROUP;
    return run->device->EnqueueNDRangeKernel(run->device->queue, kernel, GRID_AXES, NULL, grid,
                                             NULL, 0, NULL, NULL);
}

static cl_int execute(const Run *run, cl_kernel kernel, bool *has_failed) {
    size_t count = run->portable->inputs.count;
    cl_int code = CL_SUCCESS;
    for (size_t i = 0; !code && i < count; i++) code = pass_input(run, kernel, i);
    if (!code) code = enqueue(run, kernel);
    if (!code && count && LAST(run->portable->inputs)->kind == INPUT_FAILED) {
        code = fetch(run, count - 1);
        *has_failed = *(const int32_t *)run->sample->data[count - 1].data;
    }
    for (size_t i = 0; !code && !*has_failed && i < count; i++)
        if (run->portable->inputs.items[i]->is_written) code = fetch(run, i);
    return code ? code : run->device->Finish(run->device->queue);
}

static void pack_result(const Run *run, const Job *job) {
    const Operand *destination = job_destination(job);
    EACH (input, run->portable->inputs)
        if (input == portable_output(run->portable) && destination->term->kind == TERM_BITS)
            pack_bits((uint64_t *)destination->data->data,
                      (const uint8_t *)run->sample->data[input_index].data, 0, job->length);
}

// One work item would add a whole line from left to right, and lose the accuracy of a long sum.
static bool is_long_float_reduction(const Job *job) {
    return job->has_accumulators &&
           scalar_kind(layout_of(job_destination(job)->term->element)->leaves.items[0].type) ==
               SCALAR_FLOAT;
}

bool opencl_run_job(const Job *job) {
    opencl_device(false); // its absence is an error for every loop
    if (is_long_float_reduction(job)) return false;
    Job own = portable_job(job);
    const Kernel *host = kernel_for_job(&own);
    if (!host->nest) return false;
    Portable *portable =
        portable_kernel(&opencl_platform, intern("fused"), own.expression.tree, host->plan, NULL);
    if (portable->obstacle.reason)
        raise_obstacle(portable,
                       expression_text(&own.expression, own.expression.tree->terms.items[0]),
                       obstacle_span(portable->obstacle, &own.expression));
    const char *source = code_text(c_code((PortableList){&portable, 1, 1}, NULL));
    Device *device = opencl_device(strstr(source, OPENCL_DOUBLE_PRAGMA));
    cl_kernel kernel = opencl_kernel(device, source, portable->function->name);
    Run run = {device, portable, sample_of_job(portable, &own),
               NEW_ARRAY(cl_mem, portable->inputs.count + 1)};
    check_buffers(&run);
    bool has_failed = false;
    cl_int code = execute(&run, kernel, &has_failed);
    for (size_t i = 0; i < portable->inputs.count; i++)
        if (run.buffers[i]) device->ReleaseMemObject(run.buffers[i]);
    opencl_check(code, "run the kernel");
    if (!has_failed) pack_result(&run, &own);
    return !has_failed;
}
