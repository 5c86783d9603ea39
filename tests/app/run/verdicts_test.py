"""`clscope-cli run` never says that all is well when it is not: Compare, Check, Sweep and the cache."""

import gzip
import math
import struct
import subprocess

from running import CLI, COPY, InFolder, main, needs_oclgrind


class CompareTest(InFolder):
    def compare(self, kind: str, actual: str, expected: str, status: int, more: str = "") -> str:
        self.write("copy.cl", COPY.replace("T", "ushort" if kind == "half" else kind))
        count = actual.count(",") + 1
        launch = f"copy.cl --global {count} --arg in={kind}:{actual} --arg out={kind}:zeros:{count}"
        return self.cli(f"run {launch} --expect out={expected} {more}", status).stderr

    def test_the_default_tolerance_follows_the_type_and_the_magnitude(self) -> None:
        for kind, actual, expected, status in [
            ("float", "0,0,0", "1e-7,5e-6,-9e-6", 1),
            ("float", "1.000001e-7,5e-6", "1e-7,5e-6", 0),
            ("float", "1,1e-8", "1,0", 0),
            ("float", "1e30,0,0", "1e30,1,2", 1),
            ("float", "1e6,2e6,0.25", "1e6,2e6,0", 0),
            ("double", "0.3333333432674408", "0.3333333333333333", 1),
            ("double", "0.33333333333333337", "0.3333333333333333", 0),
            ("half", "0.3333", "double:0.3333333333", 0),
            ("half", "0.335", "double:0.3333333333", 1),
        ]:
            with self.subTest(kind=kind, actual=actual):
                self.compare(kind, actual, expected, status)

    def test_a_given_tolerance_is_absolute_below_one(self) -> None:
        self.compare("float", "0,0", "1e-7,-9e-6", 0, "--tolerance 1e-5")
        self.compare("float", "0,0", "1e-7,-2e-5", 1, "--tolerance 1e-5")

    def test_it_says_when_agreement_means_little(self) -> None:
        self.assertIn("nothing but NaN", self.compare("float", "nan,nan", "nan,nan", 0))
        self.assertIn("changed none", self.compare("float", "0,0", "0,0", 0))
        self.assertEqual(self.compare("float", "nan,1", "nan,1", 0), "")
        self.write("two.cl", "kernel void k(global int* a, global int* b) { *a = *b = 1; }")
        told = self.cli("run two.cl --global 1 --arg a=0 --arg b=0 --expect a=1").stderr
        self.assertIn("changed b, which was not compared", told)

    def test_a_negative_zero_reaches_a_float_buffer_from_every_file(self) -> None:
        self.write("copy.cl", COPY.replace("T", "float"))
        self.write("z.csv", "x\n-0.0\n0.0\n1.5\n")
        self.write("z.csv.gz", gzip.compress(b"x\n-0\n0\n1\n"))
        self.write("z.jsonl", '{"x": -0.0}\n{"x": 0}\n{"x": 1e-30}\n')
        header = "{'descr': '<f8', 'fortran_order': False, 'shape': (3,), }".ljust(117) + "\n"
        self.write("z.npy", b"\x93NUMPY\x01\x00v\x00" + header.encode() + struct.pack("<3d", -0.0, 0, 1))
        for fill in ["-0.0,0,1", "@z.csv", "@z.csv.gz", "@z.jsonl", "@z.npy"]:
            with self.subTest(fill):
                self.cli(f"run copy.cl --global 3 --arg in={fill} --arg out=zeros:3 --output out=out.bin")
                values = struct.unpack("<3f", (self.folder / "out.bin").read_bytes())
                self.assertEqual([math.copysign(1, value) for value in values], [-1, 1, 1])


class RunFaultTest(InFolder):
    def test_a_copy_past_the_end_shows_between_any_two_of_many_buffers(self) -> None:
        outputs = [f"out{number}" for number in range(24)]
        parameters = "".join(f", global int* {name}" for name in outputs)
        copies = "".join(f"{name}[1] = in[1];" for name in outputs)
        self.write("k.cl", f"kernel void k(global int* in{parameters}) {{ {copies} }}")
        arguments = "".join(f" --arg {name}=0" for name in ["in", *outputs])
        findings = self.document("k.cl --global 1" + arguments, 1)["findings"]
        self.assertEqual(
            [each["message"].split()[-1] for each in findings], [f"{name}[1]" for name in outputs]
        )

    def test_a_write_beside_a_buffer_fails_though_the_values_are_as_expected(self) -> None:
        self.write("k.cl", "kernel void k(global int* out, int at) { out[0] = 1; out[at] = 1; }")
        for at, words in [(1, "past the end of out"), (-1, "before the start of out")]:
            self.assertIn(words, self.refusal(f"k.cl --global 1 --arg out=0 --arg at={at} --expect out=1"))
        told = self.refusal("k.cl --global 1 --buffer all=zeros:64 --arg out=sub:all:0:8 --arg at=2")
        self.assertIn("outside the sub-buffers that it was given: all[2]", told)

    def test_a_write_beyond_the_canaries_fails_on_a_cpu(self) -> None:
        self.write(
            "k.cl", "kernel void k(global int* out, global int* other, int at) { out[0] = out[at] = 1; }"
        )
        for at in (20_000, 32_767, 40_000, 100_000, 3_000_000, -16_385, -100_000, -3_000_000):
            told = self.refusal(
                f"k.cl --device cpu --global 1 --arg out=0 --arg other=zeros:4000000 --arg at={at}"
            )
            self.assertRegex(told, "past the end of out|crashed")

    def test_only_printf_that_lost_lines_fails(self) -> None:
        self.write("k.cl", 'kernel void k(int n) { for (int i = 0; i < n; ++i) printf("%0999d\\n", i); }')
        launch = "run k.cl --device cpu --global 1 --arg n="
        self.assertEqual(self.cli(launch + "16000").stdout.count("\n0000"), 15999)
        # A PoCL that prints at once, as Debian 13's does, loses nothing.
        done = subprocess.run(
            [CLI, *(launch + "17000").split()], cwd=self.folder, capture_output=True, text=True
        )
        lost = f"{16999:0999}\n" not in done.stdout
        self.assertEqual(
            (done.returncode, "filled the driver's printf buffer" in done.stderr), (int(lost), lost)
        )

    def test_a_double_that_the_driver_rounds_in_printf_is_pointed_out(self) -> None:
        self.write("k.cl", 'kernel void k(global const double* x) { printf("%.2f\\n", x[0]); }')
        done = self.cli("run k.cl --global 1 --arg x=16777217.25")
        self.assertTrue("16777217.25\n\n" in done.stdout or "rounds a double" in done.stderr, done)


@needs_oclgrind
class CheckTest(InFolder):
    def test_run_check_and_compare_use_the_same_automatic_size_and_show_it(self) -> None:
        self.write("k.cl", "kernel void k(global int* out) { out[get_global_id(0)] = get_local_size(0); }")
        launch = "k.cl --global 4096 --arg out=zeros:4096"
        run, check = self.document(launch), self.document(launch + " --check")
        self.assertEqual(run["local"], run["buffers"]["out"][:1])
        self.assertEqual((check["local"], check["buffers"]), (run["local"], run["buffers"]))
        self.assertIn(f"in groups of {run['local'][0]} ", self.cli(f"run {launch} --compare oclgrind").stdout)

    def test_a_race_in_every_work_item_hides_no_other_fault(self) -> None:
        self.write(
            "k.cl",
            "kernel void k(global int* out) {\n  out[0] = get_global_id(0);\n"
            "  if (get_global_id(0) == 4000) out[9] = 1;\n}",
        )
        found = self.findings("k.cl --global 4096 --local 64 --arg out=0")
        self.assertRegex(found, r"2: Write-write data race at out\[0\].*\n3: Invalid write .* out\[9\]")

    def test_it_finds_uninitialised_reads_and_names_local_arrays(self) -> None:
        self.write(
            "k.cl",
            """kernel void k(global int* out, local short* spare) {
                 local int tile[4], grid[2][2];
                 const int i = get_local_id(0);
                 tile[0] = i;
                 grid[i][1] = i;
                 spare[i + 1] = 1;
                 barrier(CLK_LOCAL_MEM_FENCE);
                 out[i] = tile[3];
               }""",
        )
        found = self.findings("k.cl --global 4 --local 4 --arg out=zeros:4 --arg spare=local:4")
        for words in [
            "4: Write-write data race at tile[0]",
            "5: Invalid write of size 4 at grid[2][1] (grid has 2 x 2 elements), by work-item 2",
            "6: Invalid write of size 2 at spare[4] (spare has 4 elements), by work-item 3",
            "8: Uninitialized value written to out[0]",
        ]:
            self.assertIn(words, found)

    def test_a_rotate_and_a_struct_with_padding_are_no_faults(self) -> None:
        self.write(
            "k.cl",
            """typedef struct { char tag; uint x; } S;
               kernel void k(global S* out, uint x) { S s; s.tag = 1; s.x = (x << 7) | (x >> 25); *out = s; }""",
        )
        launch = "k.cl --global 1 --arg out=zeros:1 --arg x=0x80000001"
        self.assertEqual(self.document(launch + " --check")["fields"]["out"], [{"tag": 1, "x": 192}])
        self.document(launch + " --compare oclgrind")

    def test_it_takes_the_options_that_the_device_builds_with(self) -> None:
        self.write("k.cl", "kernel void k(global double* out) { out[AT] = 1; }")
        launch = "k.cl --device cpu --global 1 --arg out=zeros:2"
        for options in ["-g", "-cl-std=CL3.0"]:
            self.assertIn("at out[2]", self.findings(f"{launch} --options '-DAT=2 {options}'"))
        result = self.document(launch + " --check", 1, POCL_EXTRA_BUILD_FLAGS="-DAT=3 -g")
        self.assertIn("at out[3]", result["findings"][0]["message"])

    def test_chosen_groups_of_a_large_launch_see_the_whole_launch(self) -> None:
        self.write(
            "k.cl",
            """kernel void k(global char* out, int bad) {
                 const size_t x = get_global_id(0), y = get_global_id(1);
                 if (get_group_id(1) * get_num_groups(0) + get_group_id(0) == bad) out[-1] = 1;
                 out[y * get_global_size(0) + x] = 1;
               }""",
        )
        launch = "k.cl --global 1024,512 --local 8,8 --arg out=zeros:1024*512"
        self.assertIn("out[524287] (out has 524,287 elements), by work-item (1023,511)",
                      self.findings(launch + "-1 --arg bad=-1"))  # fmt: skip
        self.assertIn("out[-1] (out has 524,288 elements), by work-item (16,8)",
                      self.findings(launch + " --arg bad=130 --groups 130"))  # fmt: skip
        sound = self.cli(f"run {launch} --arg bad=-1 --check --expect out=fill:1024*512:1").stdout
        self.assertRegex(sound, r"no fault, but only \d+ of the 8,192 work-groups of k were checked")

    def test_a_later_step_of_a_large_pipeline_is_checked_on_its_true_inputs(self) -> None:
        self.write(
            "k.cl",
            "kernel void a(global int* at) { at[get_global_id(0)] = get_global_id(0) == 99999 ? 5 : 0; }\n"
            "kernel void b(global int* at, global int* out) { out[at[99999]] = 1; }",
        )
        found = self.findings(
            "k.cl --buffer at=zeros:1<<18 --kernel a --global 1<<18 --arg at=buffer:at "
            "--then --kernel b --global 1 --arg at=buffer:at --arg out=0"
        )
        self.assertIn("2: Invalid write of size 4 at out[5]", found)


class SweepTest(InFolder):
    @needs_oclgrind
    def test_the_size_that_it_recommends_passes_check(self) -> None:
        self.write(
            "k.cl",
            """kernel void k(global int* out) {
                 local int s[16];
                 s[get_local_id(0)] = get_global_id(0);
                 out[get_global_id(0)] = s[get_local_id(0)];
               }""",
        )
        result = self.document("k.cl --global 64 --local 16 --arg out=zeros:64 --sweep")
        self.assertLessEqual(result["fastest"][0], 16)
        self.write("bad.cl", "kernel void k(global int* out) { out[0] = out[1 + get_global_id(0)] * 0; }")
        self.assertIsNone(self.document("bad.cl --global 2 --arg out=0 --sweep", 1)["fastest"])

    @needs_oclgrind
    def test_a_fault_at_the_launchs_own_size_does_not_condemn_the_sound_ones(self) -> None:
        self.write(
            "k.cl",
            """kernel void k(global int* out) {
                 local int s[16], t[16];
                 const int i = get_local_id(0);
                 s[i] = 100, t[i] = 1;
                 barrier(CLK_LOCAL_MEM_FENCE);
                 out[get_global_id(0)] = s[i] + t[i] + (i >= 16);
               }""",
        )
        result = self.document("k.cl --global 64 --local 64 --arg out=zeros:64 --sweep")
        self.assertLessEqual(result["fastest"][0], 16)
        self.assertEqual([point["other_outputs"] for point in result["sweep"][:5]], [False] * 5)

    def test_it_heeds_the_tolerance(self) -> None:
        self.write(
            "k.cl",
            "kernel void k(global float* out) { out[get_global_id(0)] = 1 + 1e-4f * get_local_size(0); }",
        )
        launch = "k.cl --global 2 --local 1 --arg out=zeros:2 --sweep"
        for more, marked in [("", [False, True]), (" --tolerance 1e-3", [False, False])]:
            self.assertEqual(
                [point["other_outputs"] for point in self.document(launch + more)["sweep"]], marked
            )


class CacheTest(InFolder):
    def test_a_changed_header_is_never_served_stale(self) -> None:
        extra = {"POCL_EXTRA_BUILD_FLAGS": f"-I{self.folder}/far"}
        for line, header, environment in [
            ('#import "v.h"', "v.h", {}),
            ("#include <inc//v.h>", "inc/v.h", {}),
            ("#include <w.h>", "far/w.h", extra),
            ('??=include "v.h"', "v.h", {}),
            ('#define NAME "v.h"\n#include NAME', "v.h", {}),
        ]:
            self.write("k.cl", line + "\nkernel void k(global int* out) { *out = VALUE; }")
            for value in (1, 2):
                with self.subTest(line):
                    self.write(header, f"#define VALUE {value}\n")
                    result = self.document(
                        "k.cl --device cpu --global 1 --arg out=0 --verbose", **environment
                    )
                    self.assertEqual(result["buffers"]["out"], [value])


if __name__ == "__main__":
    main()
