"""`clscope-cli devices --fits`, against reports of devices that are not there."""

import json
import os
import unittest
from pathlib import Path

from running import CLI, SOURCE, InFolder, main

# A small GPU of OpenCL 1.2, without fp64.
SMALL = {
    "VERSION": "OpenCL 1.2",
    "OPENCL_C_VERSION": "OpenCL C 1.2",
    "EXTENSIONS": "cl_khr_icd",
    "MAX_WORK_GROUP_SIZE": 256,
    "MAX_WORK_ITEM_SIZES": "256 256 4",
    "LOCAL_MEM_SIZE": 16384,
    "MAX_CONSTANT_BUFFER_SIZE": 4096,
    "MAX_CONSTANT_ARGS": 4,
    "MAX_MEM_ALLOC_SIZE": 1 << 20,
    "GLOBAL_MEM_SIZE": 2 << 20,
    "IMAGE_SUPPORT": "CL_TRUE",
    "IMAGE2D_MAX_WIDTH": 64,
    "IMAGE2D_MAX_HEIGHT": 64,
}
LARGE = {
    **{name: 1 << 40 for name, value in SMALL.items() if isinstance(value, int)},
    "VERSION": "OpenCL 2.0",
    "OPENCL_C_VERSION": "OpenCL C 2.0",
    "EXTENSIONS": "cl_khr_fp64 cl_khr_fp16 cl_khr_subgroups cl_khr_int64_base_atomics",
    "MAX_WORK_ITEM_SIZES": "1024 1024 1024",
    "IMAGE_SUPPORT": "CL_TRUE",
}
STORE = "kernel void k(global float* a) { a[0] = 1; }"


class Fits(InFolder):
    def verdicts(self, file: object, *devices: dict[str, object]) -> list[tuple[bool | None, str]]:
        lines = [
            f"[X/{index}]  CL_DEVICE_{name}  {value}"
            for index, device in enumerate(devices)
            for name, value in {"NAME": f"Device {index}", **device}.items()
        ]
        self.write("report.txt", "\n".join(lines) + "\n")
        # No driver is needed.
        done = self.cli(
            f"devices --report report.txt --sort none --fits {file} --json", OCL_ICD_VENDORS="/none"
        )
        return [(each["fits"], " ".join(each["reasons"])) for each in json.loads(done.stdout)["devices"]]

    def launch(self, source: str, flags: str = "") -> str:
        """The flags go into the source's comment, so nothing has to run here."""
        self.write("k.cl", f"// clscope: {flags}\n{source}\n")
        return "k.cl"

    def assert_only_the_large_one(self, file: object, reason: str) -> None:
        small, large, silent = self.verdicts(file, SMALL, LARGE, {})
        self.assertIs(small[0], False, small[1])
        self.assertIn(reason, small[1])
        self.assertEqual(large, (True, ""))
        self.assertIsNone(silent[0], silent[1])
        self.assertIn("report", silent[1])

    def test_each_need_of_the_language(self) -> None:
        for source, reason in (
            ("typedef double real; kernel void k(global real* a) { a[0] = 1; }", "fp64"),
            ("kernel void k(global float* a) { a[0] = convert_double(a[1]); }", "fp64"),
            ("kernel void k(global float* a) { half h = a[1]; a[0] = h; }", "fp16"),
            ("kernel void k(global float* a) { a[0] = sub_group_reduce_add(a[1]); }", "cl_khr_subgroups"),
            (f"#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable\n{STORE}", "int64_base_atomics"),
            (f"#ifndef cl_khr_fp64\n#error needs doubles\n#endif\n{STORE}", "#error needs doubles"),
        ):
            with self.subTest(source):
                self.assert_only_the_large_one(self.launch(source), reason)

    def test_what_only_looks_like_a_need_is_none(self) -> None:
        for source in (
            f"// double\n#ifdef cl_khr_fp64\ntypedef double real;\n#else\ntypedef float real;\n#endif\n{STORE}",
            "kernel void k(global half* a) { float double_it = half_sqrt(vload_half(0, a)); vstore_half(double_it, 0, a); }",
            f"float sub_group_reduce_add(float x) {{ return x; }} {STORE}",
            f"#pragma OPENCL EXTENSION cl_khr_global_int32_base_atomics : enable\n{STORE}",
            "kernel void k(global float* a) { local float fits[4096], unused[99]; local float* p = fits; *a = *p; }",
        ):
            with self.subTest(source):
                self.assertEqual(self.verdicts(self.launch(source), SMALL), [(True, "")])

    def test_each_size(self) -> None:
        required = "__attribute__((reqd_work_group_size(2 * 16, 16, 1)))"
        image = "kernel void k(read_only image2d_t in) {}"
        for source, flags, reason in (
            (STORE, "--global 512 --local 512", "work-groups of 512, and the device allows 256"),
            (STORE, "--global 1,1,8 --local 1,1,8", "allows 4 in dimension 2"),
            (f"{required} {STORE}", "", "32x16 = 512"),
            (STORE, "--arg a=zeros:262145", "1,048,580 bytes, and the device allows 1 MiB"),
            (STORE, "--arg a=random:50000000000", "largest buffer"),
            (
                "kernel void k(constant int4* a) {}",
                "--arg a=zeros:257",
                "4,112 bytes of constant memory in a",
            ),
            (f"constant int table[2048] = {{1}}; {STORE}", "", "8 KiB of constant memory in table"),
            (
                "kernel void k(local int* a) { local int b[1]; *a = *b; }",
                "--arg a=local:4096",
                "16,388 bytes",
            ),
            (image, "--arg in=zeros:65x2", "65x2, and the device allows 64"),
        ):
            with self.subTest(source=source, flags=flags):
                self.assert_only_the_large_one(self.launch(source, flags), reason)

    def test_local_memory_is_what_a_compiler_lays_out(self) -> None:
        source = """
            enum { ROWS = 3, MORE };
            typedef struct cell Cell;
            struct cell { char tag; float3 place; union { short a[9]; int b; } u; };
            typedef struct __attribute__((packed)) { char c; int i; } Tight;
            kernel void k(global int* out) {
              const int n = 1 << 7;
              __local Cell cells[MORE][n];
              if (*out) { *out = 2; }
              local Tight tight[sizeof(ulong2)];
              local unsigned short counts[(int)8];
              cells[*out][1].tag = tight[*out].c = counts[*out] = 1;
            }"""
        # 4 * 128 cells of 64 bytes, 16 of 5, and 8 of 2
        self.assert_only_the_large_one(self.launch(source), "32,864 bytes of local memory")

    def test_a_saved_launch_has_its_options_and_all_its_buffers(self) -> None:
        self.write("k.cl", "kernel void k(global T* a, global T* b, global T* c) {}")
        buffers = " ".join(f"--arg {name}=zeros:N" for name in "abc")
        self.cli(
            f"run k.cl --options '-cl-std=CL1.2 -DT=int -DN=200000' --global 1 {buffers} --save k.cllaunch"
        )
        self.write("k.cllaunch", (self.folder / "k.cllaunch").read_text().replace("CL1.2", "CL2.0"))
        self.assert_only_the_large_one("k.cllaunch", "lacks OpenCL C 2.0")
        self.assert_only_the_large_one("k.cllaunch", "together have 2,400,000 bytes")

    def test_a_whole_capture(self) -> None:
        self.cli(f"capture --snapshot none --output s.clcapture -- {CLI.parent / 'clscope-sample'}")
        tiny = {**SMALL, "MAX_CONSTANT_BUFFER_SIZE": 16, "MAX_MEM_ALLOC_SIZE": 100}
        small, large = self.verdicts("s.clcapture", tiny, LARGE)
        self.assertIs(small[0], False)
        self.assertIn("blur takes 20 B of constant memory in weights", small[1])
        self.assertIn("largest buffer", small[1])
        self.assertEqual(large, (True, ""))

    def test_what_cannot_be_read_is_unknown_and_a_bad_file_is_an_error(self) -> None:
        ((fits, reason),) = self.verdicts(self.launch(f'#include "gone.h"\n{STORE}'), LARGE)
        self.assertIsNone(fits)
        self.assertIn("gone.h", reason)
        self.write("bad.cllaunch", "{")
        self.assertIn("bad.cllaunch", self.cli("devices --report report.txt --fits bad.cllaunch", 1).stderr)

    @unittest.skipUnless(os.environ.get("CLSCOPE_TEST_DATA"), "there are no public reports")
    def test_the_samples_fit_real_devices_and_doubles_do_not_fit_all(self) -> None:
        reports = " ".join(
            f"--report {file}" for file in Path(os.environ["CLSCOPE_TEST_DATA"], "clinfo").iterdir()
        )

        def failing(file: object) -> list[str]:
            devices = json.loads(self.cli(f"devices {reports} --fits {file} --json").stdout)["devices"]
            return sorted(device["name"][:8] for device in devices if not device["fits"])

        for sample in (SOURCE / "resources/samples").iterdir():
            self.assertEqual(failing(sample), [], sample)
        self.assertEqual(
            failing(self.launch(STORE.replace("float", "double"))), ["Apple M1", "Intel(R)", "Mali-LOD"]
        )


if __name__ == "__main__":
    main()
