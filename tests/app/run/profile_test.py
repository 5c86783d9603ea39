"""`clscope-cli run --profile` gives the figures that are worked out on paper."""

import shutil
import unittest
from typing import Any

from running import SOURCE, InFolder, main, needs_oclgrind

SAMPLES = SOURCE / "resources/samples"
SAXPY = f"{SAMPLES}/saxpy.cl --arg a=2"


class Profiling(InFolder):
    def profile(self, arguments: str, /, **environment: str) -> Any:
        return self.document(f"{arguments} --profile", **environment)["profile"]

    def assert_work(self, profile: Any, read: int, written: int, flops: int, within: float = 0) -> None:
        for key, paper in [("bytes_read", read), ("bytes_written", written), ("flops", flops)]:
            self.assertAlmostEqual(profile[key], paper, delta=within * paper, msg=key)


@needs_oclgrind
class CountingTest(Profiling):
    def test_a_small_launch_is_counted_exactly_line_by_line(self) -> None:
        n, tile = 16, 4
        profile = self.profile(
            f"{SAMPLES}/matrix_product.cl --global 16,16 --arg a=random:256 --arg b=random:256 --arg c=zeros:256 --arg n=16"
        )
        self.assert_work(profile, 8 * n**3 // tile, 4 * n * n, 2 * n**3)
        self.assertEqual((profile["estimated"], profile["local_bytes"]), (False, 2 * 4 * tile * tile))
        source = (SAMPLES / "matrix_product.cl").read_text().splitlines()
        (line,) = [line for line in profile["steps"][0]["lines"] if line["flops"] > 0]
        self.assertIn("sum +=", source[line["line"] - 1])
        self.assertEqual(line["local_bytes"], 8 * n**3)
        time = profile["kernel_ms"]
        self.assertTrue(0 < time["min"] <= time["median"] <= time["max"])
        self.assertAlmostEqual(profile["gflops"] * time["median"] * 1e6, 2 * n**3, places=3)

    def test_a_sample_is_fair_to_borders_and_to_idle_groups(self) -> None:
        self.write(
            "k.cl",
            """kernel void k(global float* out) {
                 if (get_global_id(0) < get_global_id(1) && get_group_id(0) % 2 == 0) out[0] += 1;
               }""",
        )
        n = 1024
        profile = self.profile(
            f"{SAXPY} --global {n * n} --local 32 --arg x=range:300000 --arg y=zeros:300000 --arg n=300000"
        )
        self.assert_work(profile, 8 * 300000, 4 * 300000, 2 * 300000, 0.02)
        self.assertTrue(profile["estimated"])
        busy = sum(n - 1 - x for x in range(n) if x // 4 % 2 == 0)
        self.assert_work(
            self.profile(f"k.cl --global {n},{n} --local 4,4 --arg out=0"), 4 * busy, 4 * busy, busy, 0.1
        )

    def test_vectors_built_ins_and_constant_memory(self) -> None:
        self.write(
            "k.cl",
            """kernel void k(global const float* in, global float4* out, constant float* scale, global int* count) {
                 const float weights[] = {1, 2, 3};
                 const float4 v = vload4(0, in);
                 out[0] = mad(v, v, v) * (dot(v, v) + sqrt(*scale)) / weights[*scale > 0];
                 atomic_inc(count);
               }""",
        )
        profile = self.profile(
            "k.cl --global 1 --arg in=range:4 --arg out=zeros:1 --arg scale=4 --arg count=0"
        )
        self.assert_work(profile, 16 + 4, 16 + 4, 8 + 4 + 7 + 1 + 1 + 4)

    def test_strided_and_scattered_accesses_are_marked_on_their_lines(self) -> None:
        self.write(
            "k.cl",
            """kernel void k(global const float* in, global const int* at, global float* out) {
                 float sum = in[get_global_id(0)] + in[0];
                 sum += in[get_global_id(0) * 16];
                 sum += in[at[get_global_id(0)]];
                 out[get_global_id(0)] = sum;
               }""",
        )
        profile = self.profile(
            "k.cl --global 64 --local 32 --arg in=range:1024 --arg at=random:64 --arg out=zeros:64"
        )
        self.assertEqual(
            [(line["line"], line["access"], line["stride_bytes"]) for line in profile["steps"][0]["lines"]],
            [(2, None, None), (3, "strided", 64), (4, "scattered", None), (5, None, None)],
        )

    def test_each_step_is_counted_on_the_inputs_that_it_really_gets(self) -> None:
        self.write(
            "k.cl",
            """kernel void set(global int* n) { *n = 10; }
               kernel void use(global const int* n, global float* out) { for (int i = *n; i > 0; --i) *out += 1; }""",
        )
        profile = self.profile(
            "k.cl --buffer n=0 --kernel set --global 1 --arg n=buffer:n --then --kernel use --global 1 --arg n=buffer:n --arg out=0"
        )
        self.assert_work(profile["steps"][1], 44, 40, 10)
        self.assert_work(profile, 44, 44, 10)


class ReportTest(Profiling):
    LAUNCH = f"{SAXPY} --global 64 --arg x=range:64 --arg y=zeros:64 --arg n=64"

    def test_without_oclgrind_the_figures_are_unknown_or_the_users(self) -> None:
        profile = self.profile(self.LAUNCH, CLSCOPE_OCLGRIND="off")
        self.assertEqual([profile[key] for key in ("bytes_read", "flops", "gb_per_s")], [None] * 3)
        self.assertIn("Oclgrind is not installed", profile["notes"][0])
        self.assert_work(
            self.profile(f"{self.LAUNCH} --bytes-read 8*n --bytes-written 7 --flops 3*n"), 512, 7, 192
        )
        self.assertIn("is no count", self.refusal(f"{self.LAUNCH} --profile --flops n-65", 2))
        self.assertIn("go with --profile", self.refusal(f"{self.LAUNCH} --flops 1", 2))

    @unittest.skipUnless(shutil.which("objdump"), "objdump is not installed")
    def test_the_generated_code_knows_its_source_lines(self) -> None:
        step = self.profile(f"{self.LAUNCH} --device cpu --code", CLSCOPE_OCLGRIND="off")["steps"][0]
        source = (SAMPLES / "saxpy.cl").read_text().splitlines()
        products = [
            line
            for line in step["code"]
            if "mul" in line["text"] or "fma" in line["text"] or "fml" in line["text"]
        ]
        self.assertTrue(
            any("a * x[i]" in source[line["line"] - 1] for line in products if line["line"]), step["code"]
        )


if __name__ == "__main__":
    main()
