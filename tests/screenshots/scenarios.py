"""What a person does with the window, step by step as docs/qa.md lists it."""

import json
import os
import subprocess

from capture_scenarios import capture_live, capture_sample
from device_scenarios import crashed_driver, will_it_run
from sample_data import HEADER, readings
from stage import SOURCE, Stage
from tuning_scenarios import tuning

PRINTING_KERNEL = """kernel void average(global const float* in, global float* out) {
  const size_t i = get_global_id(0);
  const size_t last = get_global_size(0) - 1;
  out[i] = (in[i] + in[min(i + 1, last)]) / 2;
  if (i < 3) printf("item %d: %.3f\\n", (int)i, out[i]);
}
"""
STRUCT_KERNEL = """typedef struct { float mass; float2 pull; } particle_settings;
typedef float a_rather_long_name_for_a_real;

kernel void step_all(global const a_rather_long_name_for_a_real* in,
                     global float* out, particle_settings p) {
  local float nearest[1];
  nearest[0] = in[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = nearest[0] * p.mass + p.pull.y;
}
"""


def no_driver(stage: Stage) -> None:
    with stage.program(vendors=stage.drivers(pocl=False)) as program:
        stage.picture(program, "00-start-without-devices", "No device here can run kernels")
        program.click("Show them")
        stage.picture(program, "03-no-driver", "No OpenCL device was found", "Fix: ")


def broken_driver(stage: Stage) -> None:
    with stage.program("--page", "devices", vendors=stage.drivers("broken")) as program:
        program.click("(?i)show the fix")
        stage.picture(program, "04-broken-driver", "crashed", "Fix: ", "Portable Computing Language")


def several_devices(stage: Stage) -> None:
    with stage.program("--page", "devices", vendors=stage.drivers("workstation")) as program:
        stage.picture(program, "05-devices-ranked", "GPU · NVIDIA", "gfx1030")
        program.click("^gfx1030", "cell", holding="ctrl")
        program.click("Differences only")
        stage.picture(program, "06-comparison", "^Comparison$")
        program.press("ctrl+d", "Down", "Return")
        program.find("GPU · gfx1030", "Combo|DeviceSelector")
    with stage.program(vendors=stage.home / "vendors") as program:
        program.find("GPU · gfx1030", "Combo|DeviceSelector")
    (stage.home / "vendors/workstation.icd").unlink()
    with stage.program(vendors=stage.home / "vendors") as program:
        stage.picture(program, "08-device-gone", "gfx1030, is not available", "Ask the doctor")


def measurements(stage: Stage) -> None:
    with stage.program() as program:
        stage.picture(program, "00-start", "^Record a program$", "^Query a file$", "devices? here")
        program.click("Show them")
        stage.picture(program, "01-first-launch", "Estimated peak", "CL_DEVICE_NAME")
        program.click("^Measurements$", "tab")
        program.click("^Measure$")
        stage.picture(program, "07-measurements", "GB/s", charts=1)


def dropped_file(stage: Stage) -> None:
    # A named pipe keeps the load going for as long as the picture takes.
    pipe = stage.home / "readings.csv"
    os.mkfifo(pipe)
    with stage.program() as program:
        program.press("ctrl+2")
        stage.picture(program, "02-first-query-page", "Drop a data file here", "Try the sample")
        program.press("ctrl+1")
        with pipe.open("r+b", buffering=0) as writer:
            with stage.desktop.dragging_file(pipe):
                stage.picture(program, "10-file-hovering", "Drop to open readings.csv", busy=True)
            stage.picture(program, "11-file-loading", "Loading readings.csv", "^Cancel$", busy=True)
            writer.write((HEADER + readings(20_000)).encode())
        stage.picture(program, "12-file-loaded", "20,000", "^humidity$", "Exact answer", charts=1)
        program.click("^Import$", "tab")
        stage.picture(program, "13-import", "Separator")


def queries(stage: Stage) -> None:
    data = stage.write("readings.csv", HEADER + readings(20_000))
    matching = sum(5 <= float(line.split(",")[2]) <= 15.5 for line in readings(20_000).splitlines())
    with stage.program(data) as program:

        def ask(sql: str) -> None:
            program.enter_query(sql)
            program.press("ctrl+Return")
            program.wait_until_idle()

        program.click("Refine to the exact answer")
        program.click("Approximation bits", "Slider")
        program.press("Home", "Right", "Right", "Right")
        ask("SELECT count(*), avg(humidity) FROM t WHERE celsius BETWEEN 5 AND 15.5")
        stage.picture(program, "14-bounds", "Bounds from 4 bits", charts=1)
        program.click("Refine to the exact answer")
        stage.picture(program, "15-exact-answer", "Exact answer", f"^{matching:,}$", charts=1)
        program.click("^Convergence$", "tab")
        stage.picture(program, "16-convergence", charts=1)
        program.click("^Explain$", "tab")
        stage.picture(program, "17-explain", "^select")
        program.click("^Chart$", "tab")

        ask("SELECT station, sum(humidity) FROM t WHERE celsius > 20 GROUP BY station")
        stage.picture(program, "18-bars", "airfield", charts=1)
        ask("SELECT day, avg(celsius) FROM t GROUP BY day ORDER BY day")
        stage.picture(program, "19-line", "336 rows", charts=1)
        ask("SELECT celsius, humidity FROM t WHERE pulses < 50000")
        program.choose("Kind of chart", "^Scatter$")
        stage.picture(program, "20-scatter", charts=1)
        program.choose("Kind of chart", "^Density map$")
        stage.picture(program, "21-density", charts=1)
        ask("SELECT count(*) FROM t WHERE celcius > 20")
        stage.picture(program, "23-sql-error", "celcius.*celsius", "^humidity$")


def sample(stage: Stage) -> None:
    with stage.program("--page", "query") as program:
        program.click("Try the sample")
        stage.picture(program, "09-sample", "Exact answer", charts=1)
        program.click("^Linked$", "tab")
        program.wait_until_idle()
        plot = program.find("", "plot")
        with stage.desktop.dragging(plot.at(0.3), plot.at(0.6)):
            stage.picture(program, "22-brushing", "Bounds from", charts=2, busy=True)
        program.find("Exact answer")
        program.press("ctrl+4")
        program.click("select", "cell")
        stage.picture(program, "41-cache-after-queries", "programs")


def kernel(stage: Stage) -> None:
    source = stage.write("average.cl", PRINTING_KERNEL.replace("last)]", "lats)]"))
    with stage.program() as program:
        with stage.desktop.dragging_file(source):
            program.find("Drop to open")
        program.wait_until_idle()
        program.press("F5")
        stage.picture(program, "30-build-error", "lats")

        source.write_text(PRINTING_KERNEL)
        program.find("Built")
        program.click("^Run$")
        stage.picture(program, "31-printf", "item 2: ", "average ran in")
        program.choose("^View$", "^Chart$")
        stage.picture(program, "32-buffer-chart", charts=1)
        program.click("^Timeline$", "tab")
        stage.picture(program, "33-timeline", charts=1)

        program.press("ctrl+4")
        program.click("average", "cell")
        stage.picture(program, "40-cache", "1 program")


def page_to_page(stage: Stage) -> None:
    kernel = (
        "kernel void squares(global int* out) {\n  const int i = get_global_id(0);\n  out[i] = i * i;\n}\n"
    )
    launch = {"format": "clscope-launch", "version": 2, "file": stage.write("squares.cl", kernel).name}
    with stage.program(stage.write("a.cllaunch", json.dumps(launch | {"global": "100"}))) as program:
        program.press("F5")
        program.find("squares ran in")
        program.click("^Query the buffer$")
        stage.picture(program, "44-buffer-as-table", "100 rows", "Exact answer", charts=1)
        with stage.desktop.dragging_file(stage.write("total.sql", 'SELECT sum("out") FROM t;\n')):
            program.find("Drop to open")
        stage.picture(program, "45-dropped-sql", "328,?350")
        program.press("ctrl+3")
        program.click("Show in the cache")
        stage.picture(program, "46-build-in-cache", "squares.cl", "^Source$")


def pipeline(stage: Stage) -> None:
    stage.write("blur.cl", (SOURCE / "resources/samples/blur.cl").read_text())
    shapes = ["-fill", "orange", "-draw", "circle 70,69 70,25 rectangle 130,30 190,108", "-depth", "8"]
    picture = stage.home / "shapes.png"
    subprocess.run(["convert", "-size", "210x138", "gradient:navy-teal", *shapes, picture], check=True)
    size = "source_width,source_height"
    steps = [
        {"kernel": kernel, "global": size, "arguments": {"source": source, "result": result}}
        for kernel, source, result in [
            ("blur_rows", "@shapes.png", "buffer:rows"),
            ("blur_columns", "buffer:rows", "zeros:210x138"),
        ]
    ]
    launch = {
        "format": "clscope-launch",
        "version": 2,
        "file": "blur.cl",
        "options": "-DRADIUS=2",
        **steps[0],
    }
    launch |= {"then": steps[1:], "buffers": {"rows": "zeros:210x138"}}
    with stage.program(stage.write("blur.cllaunch", json.dumps(launch))) as program:
        program.press("F5")
        stage.picture(program, "35-blur", "2 steps ran in", "result: 210 × 138", "After step 2")
        program.click("Build options", "Options")
        program.press("End", "BackSpace", "6", "Return")
        program.wait_until_idle()
        program.click("^History$", "tab")
        stage.picture(program, "36-history", "Its outputs are different")
        program.click("^Show values$")
        program.choose("^View$", "^Difference$")
        stage.picture(program, "37-difference", "orange beyond it")
        program.press("ctrl+4")
        program.find("blur.cl", "cell")


def checked_kernel(stage: Stage) -> None:
    source = stage.write("particles_with_a_long_name.cl", STRUCT_KERNEL)
    options = " ".join(f"-DUNUSED_SETTING_{number}=1" for number in range(5)) + " -save-temps"
    launch = {"format": "clscope-launch", "version": 2, "file": source.name, "options": options, "local": "8"}
    with stage.program(stage.write("a.cllaunch", json.dumps(launch))) as program:
        stage.picture(program, "38-unusual-options", "unusual build options", "^Build anyway$")
        program.click("Build options", "Options")
        program.press("ctrl+End", *["BackSpace"] * len("-save-temps"), "Return")
        program.wait_until_idle()
        program.press("F6")
        stage.picture(program, "39-check", "data race at nearest", r"^\.pull\.y$")
        program.press("ctrl+4")
        stage.picture(program, "42-cache-names", "argument types")


def linked_sources(stage: Stage) -> None:
    own = "static int own(void) { return 3; }\n"
    library = stage.write("lib.cl", own + "int three(void) { return own(); }\n")
    kernel = "int three(void);\nkernel void k(global int* out) { out[get_global_id(0)] = three() + own(); }\n"
    with stage.program(library, stage.write("main.cl", own + kernel)) as program:
        program.find("redefinition")
        program.click("^Link$")
        program.wait_until_idle()
        program.press("F5")
        stage.picture(program, "43-linked", "ran in")


def stopped_kernel(stage: Stage) -> None:
    source = stage.write(
        "endless.cl", "kernel void spin(volatile global int* out) {\n  while (out[0] >= 0) out[1]++;\n}\n"
    )
    with stage.program(source) as program:
        program.press("F5")
        program.click("^Cancel$")
        stage.picture(program, "34-stopped-kernel", "was stopped")
        # The program now has to quit in the middle of a run.
        program.press("F5")
        program.find("^Cancel$")


SCENARIOS = {
    scenario.__name__: scenario
    for scenario in (
        no_driver,
        broken_driver,
        several_devices,
        will_it_run,
        crashed_driver,
        measurements,
        sample,
        dropped_file,
        queries,
        kernel,
        page_to_page,
        pipeline,
        checked_kernel,
        linked_sources,
        tuning,
        stopped_kernel,
        capture_sample,
        capture_live,
    )
}
