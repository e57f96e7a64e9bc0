"""The limits of devices: CUDA's grid, run on the CPU, and OpenCL devices that a stub describes."""

import json
import math
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

DOTLENS = os.environ["DOTLENS"]
MOST_BLOCKS = 2**31 - 1, 65535, 65535

# Runs each thread of each block in turn. The kernel adds 1 to `A`, so an element that is missed or
# done twice shows.
LAUNCHER = """
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
static uint32_t ctaid[3], tid[3], nctaid[3] = {BLOCKS}, ntid[3] = {THREADS};
#define REGISTER(r) uint32_t r##_x(void) { return r[0]; } uint32_t r##_y(void) { return r[1]; } \\
    uint32_t r##_z(void) { return r[2]; }
REGISTER(ctaid) REGISTER(tid) REGISTER(nctaid) REGISTER(ntid)
#define ALONG(k) for (ctaid[k] = 0; ctaid[k] < nctaid[k]; ctaid[k]++) for (tid[k] = 0; tid[k] < ntid[k]; tid[k]++)
void KERNEL();
int main(void) {
    int64_t *A = calloc(LENGTH, 8), *ones = malloc(LENGTH * 8), right = 0;
    for (long i = 0; i < LENGTH; i++) ones[i] = 1;
    ALONG(0) ALONG(1) ALONG(2) KERNEL(ARGUMENTS);
    for (long i = 0; i < LENGTH; i++) right += A[i] == 1;
    printf("%ld", right);
}
"""

# Two GPUs, of which only the second may have Float64. Each says which it is when it is opened.
STUB = """
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
int clGetPlatformIDs(unsigned room, void **ids, unsigned *count) { *count = 1; return 0; }
int clGetDeviceIDs(void *platform, uint64_t type, unsigned room, intptr_t *ids, unsigned *count) {
    *count = atoi(getenv("DEVICES"));
    for (unsigned i = 0; i < *count; i++) ids[i] = i + 1;
    return 0;
}
int clGetDeviceInfo(intptr_t id, unsigned what, size_t size, uint64_t *value, size_t *used) {
    enum { MAX_MEM_ALLOC_SIZE = 0x1010, DOUBLE_FP_CONFIG = 0x1032 };
    *value = what == MAX_MEM_ALLOC_SIZE ? 1000 : what == DOUBLE_FP_CONFIG && id == 2;
    return 0;
}
#define CREATE(name, result, ...) intptr_t clCreate##name(__VA_ARGS__, int *code) { *code = 0; return result; }
CREATE(Context, *ids, void *properties, unsigned count, intptr_t *ids, void *notify, void *data)
CREATE(CommandQueue, context, intptr_t context, intptr_t id, uint64_t properties)
CREATE(ProgramWithSource, 1, intptr_t context, unsigned count, char **sources, size_t *lengths)
CREATE(Kernel, 1, intptr_t program, char *name)
CREATE(Buffer, 1, intptr_t context, uint64_t flags, size_t size, void *host)
int clEnqueueNDRangeKernel(intptr_t queue) { printf("on %d\\n", (int)queue); return 0; }
"""
IDLE = "BuildProgram GetProgramBuildInfo ReleaseProgram SetKernelArg ReleaseMemObject EnqueueReadBuffer Finish".split()


def output(code, **variables):
    done = subprocess.run([DOTLENS, "-e", code], capture_output=True, text=True, env={**os.environ, **variables})
    return done.stdout + done.stderr


class Devices(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def launched(self, code, call, length, block):
        code = re.sub(r"llvm\.nvvm\.read\.ptx\.sreg\.(\w+)\.", r"\1_", code)
        code = re.sub(r"ptx_kernel | addrspace\(1\)|(?m:^(target|attributes) .*)| #\d+", "", code)
        subprocess.run(["llc", "-o", self.folder / "kernel.s"], input=code, text=True, check=True)
        words = [
            ("A" if argument["role"] == "result" else "ones")
            if "role" in argument
            else f"{int.from_bytes(bytes.fromhex(argument['bytes']), 'little')}L"
            for argument in call["arguments"]
        ]
        blocks = [-(-items // threads) for items, threads in zip([*call["grid"], 1], block)]
        for count, most in zip(blocks, MOST_BLOCKS):
            self.assertLessEqual(count, most)
        macros = {"BLOCKS": blocks, "THREADS": block, "ARGUMENTS": words, "KERNEL": [call["name"]], "LENGTH": [length]}
        flags = [f"-D{name}={','.join(map(str, items))}" for name, items in macros.items()]
        command = ["cc", "-std=c11", *flags, "kernel.s", "-xc", "-"]
        subprocess.run(command, input=LAUNCHER, text=True, cwd=self.folder, check=True)
        return int(subprocess.check_output(self.folder / "a.out"))

    def test_a_cuda_grid_can_be_launched_and_covers_every_element_once(self):
        for size, other in ((3, 70000), (3, 1)), ((2, 2, 66000), (1, 2, 1)):
            setup, expression = f"A = zeros(Int, {size}); B = ones(Int, {other});", "A .+= B"
            call = json.loads(output(f"{setup} @code_ptx arguments=true format=:json {expression}"))["call"]
            code = output(f"{setup} @code_llvm target=:cuda dump_module=true debuginfo=:none {expression}")
            for block in (1, 1, 1), (4, 3, len(size) - 1):
                self.assertEqual(self.launched(code, call, math.prod(size), block), math.prod(size))

    def on_stub(self, code, devices):
        source = STUB + "".join(f"int cl{name}() {{ return 0; }}\n" for name in IDLE)
        stub = self.folder / "libOpenCL.so.1"
        command = ["cc", "-std=c11", "-shared", "-fPIC", f"-Wl,-soname,{stub.name}", "-xc", "-", "-o", stub]
        subprocess.run(command, input=source, text=True, check=True)
        return output(code, LD_PRELOAD=str(stub), DEVICES=str(devices))

    def test_float64_goes_to_a_device_that_has_it(self):
        code = "x = Float32[1, 2]; for c in (2f0, 2.5, 2f0); @schedule device=:opencl x .* c; end"
        self.assertEqual(self.on_stub(code, 2), "on 1\non 2\non 1\n")
        self.assertRegex(self.on_stub(code, 1), "(?s)on 1\nERROR: .*no OpenCL device with Float64")

    def test_the_limit_on_a_buffer_is_named(self):
        code = "for n in (250, 251); @schedule device=:opencl ones(Float32, n) .* 2f0; end"
        self.assertRegex(self.on_stub(code, 1), "on 1\nERROR: .*1004 bytes is too large.*1000 bytes")


if __name__ == "__main__":
    unittest.main()
