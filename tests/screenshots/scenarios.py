"""What a person does with the window, step by step as docs/qa.md lists it."""

from stage import Stage

PRINTING_KERNEL = """kernel void average(global const float* in, global float* out) {
  const size_t i = get_global_id(0);
  const size_t last = get_global_size(0) - 1;
  out[i] = (in[i] + in[min(i + 1, last)]) / 2;
  if (i < 3) printf("item %d: %.3f\\n", (int)i, out[i]);
}
"""


def no_driver(stage: Stage) -> None:
    with stage.program(vendors=stage.drivers(pocl=False)) as program:
        stage.picture(program, "03-no-driver", "No OpenCL device was found", "Fix: ")


def broken_driver(stage: Stage) -> None:
    with stage.program(vendors=stage.drivers("broken")) as program:
        program.click("(?i)show the fix")
        stage.picture(program, "04-broken-driver", "crashed", "Fix: ", "Portable Computing Language")


def several_devices(stage: Stage) -> None:
    with stage.program(vendors=stage.drivers("workstation")) as program:
        stage.picture(program, "05-devices-ranked", "GPU · NVIDIA", "gfx1030")
        program.click("^gfx1030", "cell", holding="ctrl")
        program.click("Differences only")
        stage.picture(program, "06-comparison", "^Comparison$")
        program.press("ctrl+d", "Down", "Return")
        program.find("GPU · gfx1030", "Combo|DeviceSelector")
    with stage.program(vendors=stage.home / "vendors") as program:
        program.find("GPU · gfx1030", "Combo|DeviceSelector")


def measurements(stage: Stage) -> None:
    with stage.program() as program:
        stage.picture(program, "01-first-launch", "Estimated peak", "CL_DEVICE_NAME")
        program.click("^Measurements$", "tab")
        program.click("^Measure$")
        stage.picture(program, "07-measurements", "GB/s", charts=1)


def kernel(stage: Stage) -> None:
    source = stage.write("average.cl", PRINTING_KERNEL.replace("last)]", "lats)]"))
    with stage.program() as program:
        with stage.desktop.dragging_file(source):
            program.find("", kind="DropTarget|QWidget")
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
    for scenario in (no_driver, broken_driver, several_devices, measurements, kernel, stopped_kernel)
}
