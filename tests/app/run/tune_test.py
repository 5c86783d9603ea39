"""`clscope-cli tune`: whatever a candidate does is a row, and only a right one wins."""

import csv
import json
import signal
import subprocess
from typing import Any

from running import CLI, InFolder, main, needs_oclgrind

# The right mode is the slowest by far, so a tuner that skipped a check would choose another.
FAULTY = """
kernel void k(global const int* in, global int* out, ulong far) {
  const int i = get_global_id(0);
  volatile int spin = 0;
  while (spin < (MODE == 0 ? 200000 : 0) || MODE == 3) ++spin;
#if MODE == 4
#error no such mode
#endif
  if (MODE == 2) out[far] = 1;
  if (MODE == 5) out[get_global_size(0) + i] = 1;
  if (MODE != 6) out[i] = 2 * in[i] + (MODE == 1 && i == 3);
}"""
SPREAD = """
#ifndef EACH
#define EACH 2
#endif
kernel void k(global const int* in, global int* out) {
  for (int j = 0; j < EACH; ++j) out[get_global_id(0) * EACH + j] = in[get_global_id(0) * EACH + j] + 1;
}"""
SPREAD_LAUNCH = "k.cl --global 16/EACH --arg in=range:16 --arg out=zeros:16"


class TuneTest(InFolder):
    def tuned(self, arguments: str, status: int = 0, /, **environment: str) -> Any:
        return json.loads(self.cli(f"tune {arguments} --json", status, **environment).stdout)

    def test_a_candidate_that_fails_is_a_row_and_never_the_winner(self) -> None:
        self.write("k.cl", FAULTY)
        result = self.tuned(
            "k.cl --device cpu --global 4 --local MODE==7?3:4 --arg in=range:4 --arg out=zeros:4 "
            "--arg far=0x100000000000000 --vary MODE=0..7 --timeout 5",
            CLSCOPE_OCLGRIND="off",
        )
        self.assertEqual(
            [trial["status"] for trial in result["trials"]],
            ["ok", "wrong", "crashed", "timed_out", "build_failed", "wrong", "wrong", "refused"],
        )
        self.assertIn("out[3] = 7, expected 6", result["trials"][1]["message"])
        self.assertIn("no such mode", result["trials"][4]["message"])
        self.assertEqual(result["best"]["parameters"], {"MODE": 0})
        self.assertFalse(result["checked"])

    @needs_oclgrind
    def test_the_winner_passes_check(self) -> None:
        self.write(
            "k.cl",
            """kernel void k(global const int* in, global int* out) {
                 volatile int spin = 0, seen = in[get_global_id(0) + FAST];
                 while (spin < (FAST ? 0 : 50000)) ++spin;
                 out[get_global_id(0)] = 1;
               }""",
        )
        result = self.tuned("k.cl --global 4 --local 4 --arg in=range:4 --arg out=zeros:4 --vary FAST=0,1")
        self.assertEqual((result["best"]["parameters"], result["checked"]), ({"FAST": 0}, True))
        self.assertIn("Invalid read", result["trials"][1]["message"])

    def test_sizes_follow_the_macros_and_stay_expressions_in_the_saved_launch(self) -> None:
        self.write("k.cl", SPREAD)
        result = self.tuned(
            f"{SPREAD_LAUNCH} --local GROUP --vary EACH=2,4 --vary GROUP=1,4,8 --require 'EACH*GROUP<=16' "
            "--save best.cllaunch --table trials.csv"
        )
        allowed = [(2, 1), (2, 4), (2, 8), (4, 1), (4, 4)]
        self.assertEqual([tuple(trial["parameters"].values()) for trial in result["trials"]], allowed)
        self.assertEqual({trial["status"] for trial in result["trials"]}, {"ok"})
        self.assertEqual(result["best"]["kernel_ms"], min(trial["kernel_ms"] for trial in result["trials"]))
        self.assertIn("16/EACH", (self.folder / "best.cllaunch").read_text())
        best, again = result["best"]["parameters"], self.document("best.cllaunch")
        self.assertEqual((again["global"], again["local"]), ([16 // best["EACH"]], [best["GROUP"]]))
        self.assertEqual(again["buffers"]["out"], list(range(1, 17)))
        rows = csv.DictReader((self.folder / "trials.csv").read_text().splitlines())
        self.assertEqual(sorted((int(row["EACH"]), int(row["GROUP"])) for row in rows), allowed)

    def test_the_reference_has_the_given_value_or_else_the_first(self) -> None:
        body = "kernel void k(global int* out) { *out = V; }"
        for source, options, right in [
            ("", "", 1),
            ("", "--options '-D V=2'", 2),
            ("#ifndef V\n#define V 2\n#endif\n", "", 2),
        ]:
            self.write("k.cl", source + body)
            result = self.tuned(f"k.cl --global 1 --arg out=0 {options} --vary V=1,2", CLSCOPE_OCLGRIND="off")
            self.assertEqual(result["best"]["parameters"], {"V": right})

    def test_every_run_of_a_pipeline_starts_from_fresh_inputs_and_scratch_may_follow_the_macros(self) -> None:
        self.write(
            "k.cl",
            """kernel void part(global int* in, global int* sums) {
                 for (int j = 0; j < EACH; ++j) sums[get_global_id(0)] += ++in[get_global_id(0) * EACH + j];
               }
               kernel void all(global const int* sums, global int* total) {
                 for (int j = 0; j < 8 / EACH; ++j) *total += sums[j];
               }""",
        )
        result = self.tuned(
            "k.cl --buffer sums=zeros:8/EACH --kernel part --global 8/EACH --arg in=range:8 --arg sums=buffer:sums "
            "--then --kernel all --global 1 --arg sums=buffer:sums --arg total=0 --expect total=36 --vary EACH=2,4"
        )
        self.assertEqual([trial["status"] for trial in result["trials"]], ["ok", "ok"])

    def test_a_reference_that_proves_nothing_is_refused(self) -> None:
        for statement, more, words in [
            ("", "", "writes nothing"),
            ("*out = NAN;", "", "only NaN"),
            ("*out = 1;", "--expect out=2,0", "expected values"),
        ]:
            self.write("k.cl", f"kernel void k(global float* out) {{ {statement} }}")
            self.assertIn(
                words, self.cli(f"tune k.cl --global 1 --arg out=0,0 --vary V=1,2 {more}", 1).stderr
            )

    def test_a_wrong_space_is_refused_by_name(self) -> None:
        self.write("k.cl", "#define FIXED 1\n" + SPREAD)
        for flags, words in [
            ("", "say what to vary"),
            ("--vary EACH", "is not a macro with its values"),
            ("--vary 'EACH=1 -o x'", "is no value"),
            ("--vary EACH=1..99999999999", "more than 4,096 values"),
            ("--vary FIXED=1,2", "#ifndef FIXED"),
            ("--vary EACH=1 --vary EACH=2", "varied twice"),
            ("--vary EACH=1,2 --require EACH>2", "no configuration"),
            ("--vary EACH=1,2 --require TYPO", "TYPO"),
            ("--vary A=1..999 --vary B=1..999 --vary C=1..999", "too large"),
            ("--vary EACH=1,2 --save best.txt", ".cllaunch"),
        ]:
            with self.subTest(flags):
                self.assertIn(words, self.cli(f"tune {SPREAD_LAUNCH} {flags}", 2).stderr)

    def test_the_budget_and_an_interrupt_keep_what_was_found(self) -> None:
        self.write("k.cl", SPREAD)
        launch = f"{SPREAD_LAUNCH} --vary A=1..999 --vary B=1..999"
        self.assertEqual(len(self.tuned(launch + " --trials 15")["trials"]), 15)
        result = self.tuned(launch + " --budget 1")
        self.assertLess(len(result["trials"]), result["configurations"])
        self.assertEqual(result["best"]["status"], "ok")

        command = [str(CLI), "tune", *launch.split(), "--json", "--verbose"]
        with subprocess.Popen(
            command, cwd=self.folder, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
        ) as tuning:
            assert tuning.stderr is not None
            for _ in range(40):  # look-ups in the cache, two for each trial
                tuning.stderr.readline()
            tuning.send_signal(signal.SIGINT)
            result = json.loads(tuning.communicate(timeout=60)[0])
        self.assertEqual(
            (result["stopped"], result["best"]["status"], result["checked"]), (True, "ok", False)
        )


class SweepPresetTest(InFolder):
    def test_it_goes_on_after_a_size_that_crashes(self) -> None:
        self.write(
            "k.cl", "kernel void k(global int* out, ulong far) { out[get_local_size(0) == 2 ? far : 0] = 1; }"
        )
        launch = (
            "k.cl --device cpu --global 4 --local 1 --arg out=0 --arg far=0x100000000000000 --sweep --json"
        )
        points = json.loads(self.cli(f"run {launch}", CLSCOPE_OCLGRIND="off").stdout)["sweep"]
        self.assertEqual(["crashed" in point.get("failure", "") for point in points], [False, True, False])

    def test_it_times_each_legal_size_and_marks_those_that_change_the_outputs(self) -> None:
        self.write("k.cl", "kernel void k(global int* out) { out[get_global_id(0)] = get_local_size(0); }")
        result = self.document("k.cl --global 6 --local 3 --arg out=zeros:6 --sweep")
        self.assertEqual(
            [(point["local"], point["other_outputs"]) for point in result["sweep"]],
            [([1], True), ([2], True), ([3], False), ([6], True)],
        )
        for point in result["sweep"]:
            self.assertTrue(0 < point["least_ms"] <= point["median_ms"] <= point["most_ms"])
        self.assertEqual((result["fastest"], result["legal_sizes"]), ([3], 4))


if __name__ == "__main__":
    main()
