"""Runs the kernels that ptx_cases.py wrote on an NVIDIA GPU, and compares their results.

    ptx_run.py [FOLDER]

It needs only Python and the driver's libcuda.
"""

import ctypes
import json
import struct
import sys
from ctypes import byref, c_int, c_size_t, c_uint64, c_void_p
from pathlib import Path
from typing import Any

from rows import DEVICE_ULPS, THROWS, Rows, difference

BLOCK = (32, 4, 2)
LEAF_FORMATS = {
    "Bool": "B", "Char": "I", "Float32": "f", "Float64": "d", "Int8": "b", "Int16": "h", "Int32": "i",
    "Int64": "q", "UInt8": "B", "UInt16": "H", "UInt32": "I", "UInt64": "Q",
}

Json = dict[str, Any]


class Gpu:
    def __init__(self) -> None:
        self.driver = ctypes.CDLL("libcuda.so.1")
        device, context, name = c_int(), c_void_p(), ctypes.create_string_buffer(256)
        self.call("cuInit", 0)
        self.call("cuDeviceGet", byref(device), 0)
        self.call("cuDeviceGetName", name, len(name), device)
        self.call("cuDevicePrimaryCtxRetain", byref(context), device)
        self.call("cuCtxSetCurrent", context)
        self.name = name.value.decode()

    def call(self, function: str, *arguments: object) -> None:
        code = getattr(self.driver, function)(*arguments)
        if code:
            raise RuntimeError(f"{function} gave error {code}")

    def upload(self, data: bytes) -> c_uint64:
        address = c_uint64()
        self.call("cuMemAlloc_v2", byref(address), c_size_t(max(len(data), 1)))
        if data:
            self.call("cuMemcpyHtoD_v2", address, data, c_size_t(len(data)))
        return address

    def download(self, address: c_uint64, size: int) -> bytes:
        data = ctypes.create_string_buffer(size)
        if size:
            self.call("cuMemcpyDtoH_v2", data, address, c_size_t(size))
        return data.raw

    def launch(self, ptx: bytes, call: Json) -> dict[str, bytes]:
        """Gives the bytes of the arrays after the kernel has run, by their role."""
        module, kernel = c_void_p(), c_void_p()
        self.call("cuModuleLoadData", byref(module), ptx)
        self.call("cuModuleGetFunction", byref(kernel), module, call["name"].encode())
        arrays: dict[int, c_uint64] = {}
        words = []
        for index, argument in enumerate(call["arguments"]):
            data = bytes.fromhex(argument["bytes"])
            if "role" not in argument:
                words.append(c_uint64(int.from_bytes(data, "little")))
                continue
            if argument["holder"] == index:
                arrays[index] = self.upload(data)
            skipped = argument["first"] * argument["element_size"]
            words.append(c_uint64(arrays[argument["holder"]].value + skipped))
        axes = len(call["grid"])
        block = BLOCK[:axes] + (1,) * (3 - axes)
        blocks = [max(1, -(-n // size)) for n, size in zip(call["grid"], block)] + [1] * (3 - axes)
        parameters = (c_void_p * len(words))(*map(ctypes.addressof, words))
        self.call("cuLaunchKernel", kernel, *blocks, *block, 0, None, parameters, None)
        self.call("cuCtxSynchronize")
        after = {
            argument["role"]: self.download(arrays[argument["holder"]], len(argument["bytes"]) // 2)
            for argument in call["arguments"]
            if "role" in argument
        }
        for address in arrays.values():
            self.call("cuMemFree_v2", address)
        self.call("cuModuleUnload", module)
        return after


def result_rows(call: Json, after: dict[str, bytes]) -> Rows:
    if any(after.get("failed", b"")):
        return THROWS
    result = next((argument for argument in call["arguments"] if argument.get("role") == "result"), None)
    if not result:
        return []

    def leaf_text(leaf: Json, place: int) -> str:
        offset = place * result["element_size"] + leaf["offset"]
        return str(struct.unpack_from(LEAF_FORMATS[leaf["type"]], after["result"], offset)[0])

    return [[leaf_text(leaf, place) for leaf in result["leaves"]] for place in call["places"]]


def main() -> int:
    folder = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parent
    gpu, paths, wrong = Gpu(), sorted(folder.glob("*.json")), 0
    for path in paths:
        case = json.loads(path.read_text(encoding="utf-8"))
        ulps = case["extra_ulps"] + (0 if case["is_exact"] else DEVICE_ULPS)
        try:
            after = gpu.launch(path.with_suffix(".ptx").read_bytes(), case["call"])
            problem = difference(case["expected"], result_rows(case["call"], after), ulps)
        except RuntimeError as error:
            problem = str(error)
        if problem:
            print(f"{path.stem}: {problem}\n    {case['expression']}")
            wrong += 1
    print(f"{gpu.name}: {len(paths) - wrong} of {len(paths)} kernels agree with the interpreter")
    return int(bool(wrong) or not paths)


if __name__ == "__main__":
    sys.exit(main())
