"""What real kernels need of `clscope-cli run` and `test`: pipelines, structs, pictures and several files."""

import json
import os
import shutil
import struct
import xml.etree.ElementTree as ElementTree
import zlib

from running import COPY, SOURCE, InFolder, main, needs_oclgrind

Pixel = tuple[int, ...]
STEPS = """kernel void twice(global const int* in, global int* out) { out[get_global_id(0)] = 2 * in[get_global_id(0)]; }
kernel void add(global int* x, int step) { x[get_global_id(0)] += step; }"""
STRUCTS = """#include "types.h"
kernel void k(Body p, global Body* out) { *out = p; out->mass *= 2; ((global char*)out)[1] = 99; }"""
TYPES = """#define PAIR(T, name) T name[2]
struct link { short id; PAIR(uchar, flags); };
typedef struct {
  char tag;
#ifdef WIDE
  double mass;
#else
  float mass;
#endif
  float3 pos;
  struct link links[2];
} Body;
"""
IMAGES = """#define FETCH(image) read_imagef(image, (int2)(get_global_id(0), 0))
float4 fetch(read_only image2d_t other) { return FETCH(other); }
kernel void whole(read_only image2d_t src, global uint4* out) { *out = read_imageui(src, (int2)(0, 0)); }
kernel void real(read_only image2d_t src, global float4* out) { out[get_global_id(0)] = fetch(src); }
"""


def png(rows: list[list[Pixel]]) -> bytes:
    def chunk(kind: bytes, data: bytes) -> bytes:
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    head = struct.pack(">IIBBBBB", len(rows[0]), len(rows), 8, 2, 0, 0, 0)
    data = b"".join(b"\0" + bytes(value for pixel in row for value in pixel) for row in rows)
    return (
        b"\x89PNG\r\n\x1a\n"
        + chunk(b"IHDR", head)
        + chunk(b"IDAT", zlib.compress(data))
        + chunk(b"IEND", b"")
    )


def rgba_rows(file: bytes) -> list[list[int]]:
    width, height, _, colour = struct.unpack(">IIBB", file[16:26])
    assert colour == 6
    data, size = zlib.decompress(file[file.index(b"IDAT") + 4 : -16]), 4 * width
    rows = [[0] * size]
    for y in range(height):
        kind, *row = data[y * (size + 1) : (y + 1) * (size + 1)]
        for x in range(size):
            left, up, corner = row[x - 4] if x >= 4 else 0, rows[-1][x], rows[-1][x - 4] if x >= 4 else 0
            distances = [abs(up - corner), abs(left - corner), abs(left + up - 2 * corner)]
            nearest = [left, up, corner][distances.index(min(distances))]
            row[x] = (row[x] + [0, left, up, (left + up) // 2, nearest][kind]) % 256
        rows.append(row)
    return rows[1:]


def npy(shape: tuple[int, ...], values: list[float], column_major: bool = False) -> bytes:
    header = f"{{'descr': '<f4', 'fortran_order': {column_major}, 'shape': {shape}, }}".ljust(117) + "\n"
    return b"\x93NUMPY\x01\x00v\x00" + header.encode() + struct.pack(f"<{len(values)}f", *values)


def spirv_that_writes(number: int) -> bytes:
    """`kernel void k(global uint* out) { *out = number; }`, as opcodes with their operands."""
    void, uint, pointer, signature, constant, kernel, out, block = range(1, 9)
    instructions = [
        (17, 4),  # OpCapability Addresses
        (17, 6),  # OpCapability Kernel
        (14, 2, 2),  # OpMemoryModel Physical64 OpenCL
        (15, 6, kernel, ord("k")),  # OpEntryPoint
        (19, void),
        (21, uint, 32, 0),
        (32, pointer, 5, uint),
        (33, signature, void, pointer),
        (43, uint, constant, number),
        (54, void, kernel, 0, signature),  # OpFunction
        (55, pointer, out),
        (248, block),
        (62, out, constant),  # OpStore
        (253,),  # OpReturn
        (56,),
    ]
    words = [0x07230203, 0x10000, 0, block + 1, 0]
    for opcode, *operands in instructions:
        words += [(1 + len(operands)) << 16 | opcode, *operands]
    return struct.pack(f"<{len(words)}I", *words)


class PipelineTest(InFolder):
    def setUp(self) -> None:
        super().setUp()
        self.write("k.cl", STEPS)

    def test_a_step_keeps_its_options_when_a_later_one_has_others(self) -> None:
        self.write("v.cl", "kernel void k(global int* out) { *out = V; }")
        step = "--global 1 --arg out=0"
        launch = f"v.cl --options=-DV=1 {step} --then --options=-DV=2 {step} --then {step}"
        for arguments in [launch + " --save a.cllaunch", "a.cllaunch"]:
            self.assertEqual(self.document(arguments)["buffers"], {"out": [1], "out_2": [2], "out_3": [2]})
        once = self.document(f"v.cl {step} --then {step} --options=-DV=3")
        self.assertEqual(once["buffers"], {"out": [3], "out_2": [3]})

    def test_steps_share_named_buffers_and_a_saved_launch_keeps_them(self) -> None:
        launch = (
            "k.cl --options -DN=4 --buffer b=zeros:N --kernel twice --global N --arg in=range:N --arg out=buffer:b "
            "--then --kernel add --global N/2 --arg x=buffer:b --arg step=N*N"
        )
        result = self.document(launch + " --save p.cllaunch")
        self.assertEqual(result["buffers"], {"in": [0, 1, 2, 3], "b": [16, 18, 4, 6]})
        self.assertEqual(
            [(step["kernel"], step["global"]) for step in result["steps"]], [("twice", [4]), ("add", [2])]
        )
        self.assertEqual(self.document("p.cllaunch --then --arg step=1")["buffers"]["b"], [1, 3, 4, 6])
        self.assertEqual(self.document("p.cllaunch --after 1")["buffers"]["b"], [0, 2, 4, 6])

    def test_aliases_and_sub_buffers_at_any_offset_are_the_same_memory(self) -> None:
        twice = "k.cl --kernel twice --global 2 --buffer b=range:128 "
        self.assertEqual(
            self.document(twice + "--arg in=buffer:b --arg out=buffer:b")["buffers"]["b"][:3], [0, 2, 2]
        )
        for offset in (256, 12):
            result = self.document(twice + f"--arg in=sub:b:4:8 --arg out=sub:b:{offset}:8")["buffers"]
            self.assertEqual((result["out"], result["b"][offset // 4 :][:2]), ([2, 4], [2, 4]))
        self.assertIn("do not lie within", self.refusal(twice + "--arg in=0,0 --arg out=sub:b:512:8"))

    def test_sizes_follow_scalar_arguments_and_the_sources_macros(self) -> None:
        self.write("k.cl", "#define TS (1 << 2)\n" + STEPS)
        result = self.document(
            "k.cl --kernel add --arg step=6 --global (step+TS-1)/TS*TS --local TS --arg x=fill:TSx2:-1"
        )
        self.assertEqual((result["local"], result["buffers"]["x"]), ([4], [5] * 8))
        for size, words in [
            ("M", "M is neither a macro"),
            ("4/0", "divides by zero"),
            ("1-2", "comes to -1"),
        ]:
            self.assertIn(words, self.refusal(f"k.cl --kernel add --arg step=6 --arg x=0 --global {size}", 2))

    def test_a_launch_of_version_one_has_the_drivers_names_for_builtins(self) -> None:
        self.write("dot.cl", "kernel void dot(global int* length, int step) { *length = step; }")
        arguments = {"_cl_length": "0", "_cl_step": "7"}
        launch = {
            "format": "clscope-launch",
            "version": 1,
            "file": "dot.cl",
            "kernel": "_cl_dot",
            "global": "1",
        }
        self.write("a.cllaunch", json.dumps(launch | {"arguments": arguments}))
        self.assertEqual(self.document("a.cllaunch")["buffers"], {"length": [7]})
        self.assertEqual(self.document("a.cllaunch --arg step=1")["buffers"], {"length": [1]})


class ProgramTest(InFolder):
    def test_sources_are_joined_or_linked_and_errors_name_their_file(self) -> None:
        self.write("lib/value.h", "#define VALUE 41\n")
        self.write("lib/lib.cl", '#include "value.h"\nint value(void) { return VALUE; }\n')
        self.write("k.cl", "int value(void);\nkernel void k(global int* out) { *out = value() + 1; }")
        for files in ["lib/lib.cl k.cl", "k.cl --link lib/lib.cl"]:
            self.assertEqual(self.document(f"{files} --global 1 --arg out=0")["buffers"]["out"], [42])
        self.write("lib/lib.cl", "\n\nint value(void) { return nonsense; }\n")
        self.assertIn("lib.cl:3:", self.refusal("lib/lib.cl k.cl --global 1 --arg out=0"))

    def test_a_quoted_include_folder(self) -> None:
        self.write("my headers/w.h", "#define W 4\n")
        self.write("k.cl", "#include <w.h>\nkernel void k(global int* out) { *out = W; }")
        for options in ["'-I \"my headers\"'", "'-I\"my headers\"'", "\"-I 'my headers'\""]:
            self.assertEqual(
                self.document(f"k.cl --global 1 --arg out=0 --options {options}")["buffers"]["out"], [4]
            )

    def test_a_self_contained_launch_needs_none_of_its_files(self) -> None:
        self.write("own/inc/a.h", '#include "b.h"\n#include "../../c.h"\n')
        self.write("own/inc/b.h", "#define T int\n")
        self.write("c.h", "\n")
        self.write("own/k.cl", '#include "inc/a.h"\n' + COPY)
        self.write("own/in.csv", "x\n5\n6\n")
        self.cli(
            "run own/k.cl --global 2 --arg in=@own/in.csv --arg out=0,0 --save a.cllaunch --self-contained"
        )
        shutil.rmtree(self.folder / "own")
        (self.folder / "c.h").unlink()
        self.assertNotIn(str(self.folder), (self.folder / "a.cllaunch").read_text())
        self.assertEqual(self.document("a.cllaunch")["buffers"]["out"], [5, 6])

    def test_the_headers_that_launches_carry_do_not_pile_up(self) -> None:
        for name, hours in [("new", 0), ("recent", 2), ("old", 3)]:
            header = self.write(f"cache/clscope-headers-{name}/a.h", "")
            os.truncate(header, 30 << 20)
            os.utime(header.parent, (0, header.stat().st_mtime - 3600 * hours))
        self.write("a.h", "#define T int\n")
        self.write("k.cl", '#include "a.h"\n' + COPY)
        self.cli("run k.cl --global 1 --arg in=7 --arg out=0 --save a.cllaunch --self-contained")
        self.cli("run a.cllaunch --expect out=7", CLSCOPE_CACHE_DIR=str(self.folder / "cache"))
        left = {folder.name.removeprefix("clscope-headers-") for folder in (self.folder / "cache").iterdir()}
        self.assertEqual(left & {"new", "recent", "old"}, {"new", "recent"})

    def test_spirv_runs_and_is_saved_where_the_driver_takes_it(self) -> None:
        self.write("k.spv", spirv_that_writes(42))
        launch = "k.spv --global 1 --arg arg0=uint:zeros:2"
        if "cl_khr_il_program" not in self.cli("devices --device 1 --properties").stdout:
            self.skipTest("no driver takes SPIR-V")
        self.assertEqual(
            self.document(f"{launch} --save a.cllaunch --self-contained")["buffers"], {"arg0": [42, 0]}
        )
        (self.folder / "k.spv").unlink()
        self.assertEqual(self.document("a.cllaunch")["buffers"], {"arg0": [42, 0]})

    def test_spirv_and_a_binary_that_the_driver_does_not_take_are_refused_by_name(self) -> None:
        self.write("k.spv", b"\x03\x02\x23\x07" + bytes(16))
        self.write("k.bin", bytes(range(200)))
        self.assertIn("SPIR-V", self.refusal("k.spv --global 1"))
        self.assertIn("only on the driver that made it", self.refusal("k.bin --global 1"))


class StructTest(InFolder):
    def setUp(self) -> None:
        super().setUp()
        self.write("types.h", TYPES)
        self.write("k.cl", STRUCTS)

    def test_fields_have_the_compilers_layout_and_padding_is_no_difference(self) -> None:
        given = '{"mass": 2.5, "pos": [1, 2, 3], "links": [{"id": 7}, {"flags": 9}]}'
        links = [{"id": 7, "flags": [0, 0]}, {"id": 0, "flags": [9, 9]}]
        wanted = {"tag": 0, "mass": 5, "pos": [1, 2, 3], "links": links}
        for options, form, offset in [("-w", "<f", 4), ("-DWIDE", "<d", 8)]:
            launch = f"k.cl --global 1 --options {options} --arg 'p={given}' --arg out=zeros:1"
            result = self.document(f"{launch} --expect 'out=[{json.dumps(wanted)}]' --output out=out.csv")
            self.assertEqual(result["fields"], {"out": [wanted]})
            self.assertEqual(struct.unpack_from(form, bytes(result["buffers"]["out"]), offset), (5,))
            self.assertEqual(result["buffers"]["out"][1], 99)
            self.document(f"{launch} --expect out=@out.csv")
        self.assertIn("out[0].mass = 5, expected 0", self.cli(f"run {launch} --expect out=zeros:1", 1).stdout)

    def test_a_wrong_field_is_refused_by_name(self) -> None:
        for given, words in [
            ('{"mas": 1}', "no field mas; it has tag, mass"),
            ('{"tag": 300}', "field tag: 300"),
        ]:
            self.assertIn(words, self.refusal(f"k.cl --global 1 --arg 'p={given}' --arg out=zeros:1", 2))


class ImageTest(InFolder):
    def test_a_separable_blur_takes_a_png_through_two_steps_to_a_png(self) -> None:
        width, height, weights = 12, 9, [1, 2, 3, 4, 3, 2, 1]
        rows: list[list[Pixel]] = [
            [(20 * x, 255 * (y == 4), x * y * 37 % 256) for x in range(width)] for y in range(height)
        ]
        self.write("in.png", png(rows))
        launch = (
            f"{SOURCE}/resources/samples/blur.cl --buffer rows=zeros:12x9 "
            "--kernel blur_rows --global source_width,source_height --arg source=@in.png --arg result=buffer:rows "
            "--then --kernel blur_columns --global 12,9 --arg source=buffer:rows --arg result=zeros:12x9"
        )
        self.cli(f"run {launch} --output result=out.png")
        for y, row in enumerate(rgba_rows((self.folder / "out.png").read_bytes())):
            for x in range(width):
                near = [
                    (down * across, rows[min(max(y + dy, 0), height - 1)][min(max(x + dx, 0), width - 1)])
                    for dy, down in enumerate(weights, -3)
                    for dx, across in enumerate(weights, -3)
                ]
                wanted = [
                    sum(weight * pixel[channel] for weight, pixel in near) / 256 for channel in range(3)
                ]
                for got, value in zip(row[4 * x : 4 * x + 4], [*wanted, 255], strict=True):
                    self.assertAlmostEqual(got, value, delta=0.51)
        self.cli(f"run {launch} --expect result=@out.png")
        self.cli(f"run {launch} --expect result=@in.png", 1)

    def test_the_pixels_kind_is_that_of_this_kernel_and_a_wrong_format_is_refused(self) -> None:
        self.write("k.cl", IMAGES)
        launch = "k.cl --global 1 --arg out=zeros:1 --kernel "
        for arguments, wanted in [
            ("real --arg src=1x1:1,2,3,0.5", [1, 2, 3, 0.5]),
            ("real --arg src=uchar4:1x1:255,0,0,255", [1, 0, 0, 1]),
            ("real --arg src=bgra/unorm_int8:1x1:255,0,0,255", [0, 0, 1, 1]),
            ("whole --arg src=uchar4:1x1:255,0,0,7", [255, 0, 0, 7]),
        ]:
            self.assertEqual(self.document(launch + arguments)["buffers"]["out"], wanted)
        for arguments in ["real --arg src=uint4:zeros:1x1", "whole --arg src=rgba/float:zeros:1x1"]:
            self.assertIn("the kernel takes its pixels as", self.refusal(launch + arguments, 2))

    def test_every_type_of_image_is_written_and_read(self) -> None:
        for kind, place, shape in [
            ("image1d", "1", "2"),
            ("image1d_buffer", "1", "2"),
            ("image1d_array", "(int2)(1, 2)", "2x3"),
            ("image2d_array", "(int4)(1, 2, 3, 0)", "2x3x4"),
            ("image3d", "(int4)(1, 2, 3, 0)", "2x3x4"),
        ]:
            with self.subTest(kind):
                self.write(
                    "k.cl",
                    "#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable\n"
                    f"kernel void k(read_only {kind}_t src, write_only {kind}_t dst) {{"
                    f" write_imagef(dst, {place}, read_imagef(src, {place})); }}",
                )
                result = self.document(f"k.cl --global 1 --arg src=range:{shape} --arg dst=zeros:{shape}")[
                    "buffers"
                ]
                self.assertEqual(result["dst"], [0] * (len(result["src"]) - 4) + result["src"][-4:])

    def test_every_format_that_the_device_lists_can_be_given(self) -> None:
        device = json.loads(self.cli("devices --json").stdout)["devices"][0]
        listed = device["properties"]["CL_MEM_OBJECT_IMAGE2D"].split()
        formats = [name for name in listed if not name.startswith(("depth", "s"))]  # those may be only read
        self.assertIn("rgba/unorm_int8", formats)
        kernels = (
            f"kernel void {kind}(read_only image2d_t a, write_only image2d_t b) {{"
            f" write_image{kind}(b, (int2)(1, 0), read_image{kind}(a, (int2)(1, 0))); }}\n"
            for kind in ("f", "i", "ui")
        )
        self.write("k.cl", "".join(kernels))
        steps = []
        for name in formats:
            kind = "ui" if "unsigned" in name else "i" if "signed" in name else "f"
            steps.append(f"--kernel {kind} --global 1 --arg a={name}:fill:2x1:3 --arg b={name}:fill:2x1:2")
        buffers = list(
            self.document(f"k.cl --device {device['position']} " + " --then ".join(steps))["buffers"].values()
        )
        for name, given, copied in zip(formats, buffers[::2], buffers[1::2], strict=True):
            lanes = len(given) // 2
            self.assertEqual((given, copied[:lanes]), ([3] * 2 * lanes, [2] * lanes), name)
            if lanes == 4:  # PoCL 3.1 mishandles some formats of fewer channels
                self.assertEqual(copied[lanes:], [3] * lanes, name)

    def test_an_array_of_height_width_and_channels_is_an_image_of_any_width(self) -> None:
        self.write("k.cl", IMAGES)
        self.write("wide.npy", npy((1, 3000, 3), [float(value) for value in range(9000)]))
        self.write("turned.npy", npy((1, 2, 4), [0, 4, 1, 5, 2, 6, 3, 7], column_major=True))
        launch = "k.cl --kernel real --global src_width --arg src=@{} --arg out=zeros:src_width --output src=back.npy"
        self.assertEqual(
            self.document(launch.format("wide.npy"))["buffers"]["out"][-4:], [8997, 8998, 8999, 1]
        )
        self.assertEqual(self.document(launch.format("turned.npy"))["buffers"]["out"], list(range(8)))
        self.assertIn(b"'shape': (1, 2, 4,)", (self.folder / "back.npy").read_bytes())

    def test_an_array_without_channels_is_a_grey_image(self) -> None:
        self.write("k.cl", IMAGES)
        launch = "k.cl --kernel real --global {} --arg src=@a.npy --arg out=zeros:src_width"
        for width, size in [(3, "3"), (8, "8"), (8, "src_width")]:
            self.write("a.npy", npy((2, width), [float(value) for value in range(2 * width)]))
            self.assertEqual(
                self.document(launch.format(size))["buffers"]["out"][:12],
                [0, 0, 0, 1, 1, 0, 0, 1, 2, 0, 0, 1],
            )
        # As release 0.1 wrote an image of two pixels in each row.
        done = self.cli("run " + launch.format(2))
        self.assertIn("out (2 x float4): 0 1 2 3, 4 5 6 7", done.stdout)
        self.assertIn("for 8x2 of one, write float:@a.npy", done.stderr)


class TestCommandTest(InFolder):
    def test_launches_keep_their_expected_values_and_fail_when_the_kernel_changes(self) -> None:
        self.write("deep/k.cl", "kernel void k(global float* out) { *out = 1.01f; }")
        self.write("want.csv", "x\n1\n")
        self.cli(
            "run deep/k.cl --global 1 --arg out=0 --expect out=@want.csv --tolerance 0.1 --save 'deep/a<&.cllaunch'"
        )
        (self.folder / "want.csv").unlink()
        self.assertIn("1 of 1 test passed", self.cli("test .").stdout)

        self.write("deep/k.cl", "kernel void k(global float* out) { *out = 2; }")
        self.write("broken.cllaunch", "{")
        self.cli("run 'deep/a<&.cllaunch'", 1)
        tests = json.loads(self.cli("test . --json --junit out.xml", 1).stdout)["tests"]
        self.assertEqual([(test["file"], test["passed"]) for test in tests],
                         [("./broken.cllaunch", False), ("./deep/a<&.cllaunch", False)])  # fmt: skip
        self.assertIn("out[0] = 2, expected 1", tests[1]["message"])
        cases = ElementTree.parse(self.folder / "out.xml").findall("testcase[failure]")
        self.assertEqual([case.get("name") for case in cases], [test["file"] for test in tests])

    def test_a_folder_without_launches_is_no_success(self) -> None:
        self.assertIn("there is no .cllaunch", self.cli("test .", 1).stderr)

    @needs_oclgrind
    def test_check_fails_a_launch_whose_values_are_right(self) -> None:
        self.write("k.cl", "kernel void k(volatile global int* out) { out[0] = 1 + 0 * out[1]; }")
        self.cli("run k.cl --global 1 --arg out=0 --expect out=1 --save a.cllaunch")
        self.cli("test a.cllaunch")
        self.assertIn("Invalid read", self.cli("test a.cllaunch --check", 1).stdout)


if __name__ == "__main__":
    main()
