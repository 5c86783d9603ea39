"""`clscope-cli run` loses no file, leaks nothing to the terminal, and has a limit for every input."""

import fcntl
import json
import os
import subprocess
import time

from running import CLI, InFolder, cap_memory, main

KERNEL = '#include "v.h"\nkernel void k(global const int* in, global int* out) { *out = *in + VALUE; }'
LAUNCH = "k.cl --global 1 --arg in=@in.csv --arg out=0"


class SafetyTest(InFolder):
    def setUp(self) -> None:
        super().setUp()
        self.write("k.cl", KERNEL)
        self.write("v.h", "#define VALUE 40\n")
        self.write("in.csv", "x\n2\n")

    def launch_file(self, **keys: object) -> None:
        base = {"format": "clscope-launch", "version": 1, "file": "k.cl", "global": "1"}
        self.write("a.cllaunch", json.dumps(base | {"arguments": {"in": "1", "out": "0"}} | keys))

    def test_options_are_split_at_any_white_space_so_that_none_slips_past_the_driver(self) -> None:
        victim = self.write("victim", "precious")
        for blank in "\t\n\r\v":
            self.launch_file(options=blank.join(["-DX", "-dependency-file", "victim", "-MT", "x"]))
            self.refusal("a.cllaunch --device cpu")
            self.assertEqual(victim.read_text(), "precious")
        self.launch_file(options="-cl-mad-enable\n-DX\t-w")
        self.assertEqual(self.document("a.cllaunch")["buffers"]["out"], [41])

    def test_no_output_replaces_what_the_launch_reads(self) -> None:
        self.write("want.csv", "x\n42\n")
        self.cli(f"run {LAUNCH} --save a.cllaunch")
        (self.folder / "link.csv").symlink_to("v.h")
        (self.folder / "link.cllaunch").symlink_to("k.cl")
        before = {file: file.read_bytes() for file in self.folder.iterdir()}
        for target in ["a.cllaunch", "k.cl", "v.h", "link.csv", "in.csv", "want.csv"]:
            told = self.refusal(f"a.cllaunch --expect out=@want.csv --output out={target}")
            self.assertIn("is an input", told)
        self.assertIn("is an input", self.refusal("a.cllaunch --save link.cllaunch"))
        self.assertIn("twice", self.refusal("a.cllaunch --output out=o.csv --output in=./o.csv", 2))
        self.assertIn("is an input", self.cli("test . --junit v.h", 1).stderr)
        self.assertEqual({file: file.read_bytes() for file in self.folder.iterdir()}, before)

    def test_an_output_on_standard_output_is_all_that_is_there(self) -> None:
        for name in ["/dev/stdout", "/dev/fd/1"]:
            self.assertEqual(self.cli(f"run {LAUNCH} --output out={name}").stdout, "out\n42\n")
        self.assertIn("cannot share", self.refusal(f"{LAUNCH} --output out=/dev/stdout --json", 2))

    def test_an_ending_that_names_no_other_format_gets_csv(self) -> None:
        for name in ["o", "o.txt", "o.dat", "o.out", "o.1", "run-0.5"]:
            self.cli(f"run {LAUNCH} --output out={name}")
            self.assertEqual((self.folder / name).read_text(), "out\n42\n")

    def test_a_header_that_a_macro_names_is_not_replaced_and_is_carried(self) -> None:
        self.write("names.h", '#define LATER "inc/v_1.def"\n')
        text = "#define TEXT(x) #x\n#define NAME(x) TEXT(x)\n"
        for options, lines in [
            ("-I inc", "#define H <v_1.def>\n#include H"),
            ("-w", '#include "names.h"\n#include LATER'),
            ("-DFOLDER=inc", text + "#include NAME(FOLDER/v_1.def)"),
            ("-w", text + "#define NTH(n) NAME(inc/v_ ## n.def)\n#include NTH(1)"),
            ("-w", text + "#ifdef NO\n#define F a\n#else\n#define F v_1\n#endif\n#include NAME(inc/F.def)"),
        ]:
            with self.subTest(lines):
                header = self.write("inc/v_1.def", "#define VALUE 40\n")
                self.write("k.cl", KERNEL.replace('#include "v.h"', lines))
                launch = f"{LAUNCH} --options='{options}'"
                self.assertIn("is an input", self.refusal(f"{launch} --output out=inc/v_1.def"))
                self.cli(f"run {launch} --save a.cllaunch --self-contained")
                header.unlink()
                self.assertEqual(self.document("a.cllaunch")["buffers"]["out"], [42])

    def test_macros_that_grow_without_end_do_not_hold_up_the_search_for_headers(self) -> None:
        macros = "".join(f"#define M{n}(x) M{n + 1}(x x) M{n + 1}(M0(x))\n" * 16 for n in range(60))
        includes = "".join(f"#include M0({'a ' * 1000}{n})\n" for n in range(300))
        self.write("k.cl", f"{macros}#if 0\n{includes}#endif\n{KERNEL}")
        started = time.monotonic()
        self.assertIn("is an input", self.refusal(f"{LAUNCH} --output out=v.h"))
        self.assertLess(time.monotonic() - started, 20)

    def test_an_ending_that_promises_another_format_is_refused(self) -> None:
        for name in ["o.jpg", "o.parquet", "o.xlsx", "o.csv.gz"]:
            self.assertIn("is written as", self.refusal(f"{LAUNCH} --output out={name}", 2))
        self.assertIn("needs rows", self.refusal(f"{LAUNCH} --output out=o.png"))
        self.assertEqual(list(self.folder.glob("o.*")), [])

    def test_a_carried_header_cannot_name_a_file_outside_its_folder(self) -> None:
        victim = self.write("victim", "precious")
        headers = {
            str(victim): "#define A 1",
            "../" * 20 + str(victim)[1:]: "#define B 2",
            "../up.h": "#define C 4",
        }
        source = "".join(f'#include "{name}"\n' for name in headers)
        source += "kernel void k(global int* in, global int* out) { *out = A + B + C; }"
        self.launch_file(version=2, headers=headers, source=source)
        self.assertEqual(self.document("a.cllaunch")["buffers"]["out"], [7])
        self.assertEqual(victim.read_text(), "precious")

    def test_printf_reaches_the_terminal_as_text_and_the_json_exactly(self) -> None:
        self.write("p.cl", r'kernel void k() { printf("\x1b]0;title\a\r€\t\xc2\x9b\n"); }')
        shown = self.cli("run p.cl --global 1").stdout.partition("\n")[0]
        self.assertEqual(shown, "\\x1B]0;title\\x07\\x0D€\t\\xC2\\x9B")
        self.assertEqual(self.document("p.cl --global 1")["printf"], "\x1b]0;title\a\r€\t\x9b\n")

    def test_deep_nesting_is_refused(self) -> None:
        deep = "[" * 100_000 + "]" * 100_000
        for key in ["options", "unknown", "arguments"]:
            self.launch_file(**{key: "DEEP"})
            self.write("a.cllaunch", (self.folder / "a.cllaunch").read_text().replace('"DEEP"', deep))
            self.assertIn("nested more than", self.refusal("a.cllaunch"))
        self.launch_file(arguments={"in": "zeros:" + "(" * 100_000, "out": "0"})
        self.assertIn("too long", self.refusal("a.cllaunch", 2))

    def test_an_endless_file_is_refused_wherever_a_launch_names_one(self) -> None:
        os.mkfifo(self.folder / "pipe")
        for name in ["zero.bin", "zero.npy", "zero.png", "zero.csv", "zero.cllaunch"]:
            (self.folder / name).symlink_to("/dev/zero")
            told = self.refusal(name if name.endswith("launch") else LAUNCH.replace("in.csv", name))
            self.assertIn("is a device", told)
        self.assertIn("does not end", self.refusal("pipe --global 1"))
        for endless in ["/dev/zero", str(self.folder / "pipe")]:
            self.launch_file(file=endless)
            self.assertIn("a device, a pipe", self.refusal("a.cllaunch"))
            for line in [f'#include "{endless}"', f'#define F "{endless}"\n#include F']:
                self.launch_file(source=line)
                self.assertIn("a device or a pipe", self.refusal("a.cllaunch"))

    def test_the_time_limit_holds_while_nobody_reads_standard_output(self) -> None:
        self.write("p.cl", 'kernel void k() { printf("%0999d\\n", 1); }')
        command = [
            str(CLI),
            "run",
            "p.cl",
            "--device",
            "cpu",
            "--global",
            str(1 << 30),
            "--local",
            "1",
            "--timeout",
            "2",
        ]
        with subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, cwd=self.folder, preexec_fn=cap_memory
        ) as process:
            assert process.stderr is not None
            try:
                self.assertEqual(process.wait(120), 1)
                self.assertIn(b"timed out after 2 s", process.stderr.read())
            finally:
                process.kill()

    def test_a_command_does_not_wait_for_the_cache_and_the_next_one_compiles_nothing(self) -> None:
        kernels = (f"kernel void k{n}(global float* out) {{ *out = sin(*out + {n}); }}\n" for n in range(40))
        self.write("many.cl", "".join(kernels))
        launch = "many.cl --device cpu --kernel k0 --global 1 --arg out=0"
        environment = {"CLSCOPE_CACHE_DIR": str(self.folder / "cache"), "POCL_KERNEL_CACHE": "0"}
        self.assertEqual(self.document(launch, **environment)["programs"]["compiled"], 1)
        with (
            next(self.folder.glob("cache/programs/*.storing")).open() as mark,
            self.assertRaises(BlockingIOError),
        ):
            fcntl.flock(mark, fcntl.LOCK_SH | fcntl.LOCK_NB)
        self.assertEqual(self.document(launch, **environment)["programs"]["compiled"], 0)

    def test_a_query_leaves_its_binaries_to_be_stored_and_the_next_one_compiles_nothing(self) -> None:
        query = "query 'SELECT sum(x * x) FROM t WHERE x > 1' in.csv --device cpu"
        environment = {"CLSCOPE_CACHE_DIR": str(self.folder / "cache"), "POCL_KERNEL_CACHE": "0"}
        self.cli(query, **environment)
        self.assertTrue(list(self.folder.glob("cache/programs/*.storing")))
        log = self.cli(query + " --verbose", **environment).stderr
        self.assertIn("cache: hit", log)
        self.assertNotIn("cache: miss", log)


if __name__ == "__main__":
    main()
