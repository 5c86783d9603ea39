"""What a person does on the Capture page, step by step as docs/qa.md lists it."""

from desktop import wait_for
from stage import Stage


def capture_sample(stage: Stage) -> None:
    with stage.program() as program:
        program.press("ctrl+5")
        stage.picture(program, "60-record-form", "See inside any OpenCL program")
        program.click("^Record the sample$")
        stage.picture(
            program, "61-findings", "exited with status 0", "Work-groups waste the device", "Evidence"
        )

        program.click("^Launches", "tab")
        program.click("^2$", "cell")
        timeline = program.find("", "TimelineView")
        with stage.desktop.dragging(timeline.at(0.55, 0.05), timeline.at(0.68, 0.05)):
            pass
        program.click("^Zoom to it$")
        stage.desktop.xdotool("mousemove", *timeline.at(0.5, 0.6), "click", 1)
        stage.picture(program, "62-stretch", "The tables show the")

        program.click("^Clear$")
        program.click("^Launches", "tab")
        program.press("ctrl+Home")
        program.click("^3$", "cell")
        program.click("^Replay$")
        stage.picture(program, "63-no-snapshot", "has no snapshot", "Record again with a snapshot")

        program.click("^Kernels", "tab")
        program.click("^blur$", "cell")
        program.click("^Source$", "tab")
        stage.picture(program, "64-kernels", "Launch 1: blur")
        program.click("^Replay$")
        stage.picture(program, "65-replay", r"build1.cl \(launch", "(?i)match.* the capture")

        program.click("^1,1$", "LineEdit|Field")
        program.press("ctrl+a")
        stage.desktop.xdotool("type", "16,4")
        program.click("^Use in the program")
        program.find("kernel-.*cllaunch")
        program.click("^Record$")
        stage.picture(program, "69-replaced", "Replaced 60 of 60", "Speed-up|x$", "^same$")

        program.click("^Query$", "PushButton")
        stage.picture(program, "66-capture-tables", "device_ms", "^blur$")


def capture_live(stage: Stage) -> None:
    sample = stage.desktop.build / "bin/clscope-sample"
    with stage.program() as program:
        program.press("ctrl+5")
        stage.desktop.xdotool("type", "sh")
        program.press("Tab", "Tab")
        stage.desktop.xdotool("type", "--", f'-c "while {sample}; do sleep 0.2; done"')
        program.press("Return")
        program.find("Recording .* 6[0-9] launches|Recording .* [1-9][0-9]{2} launches")
        program.click("^Pause$")
        program.find("^Paused")
        program.click("^Resume$")

        def output_is_shown() -> bool:
            # The tabs move as the counts in their titles grow, so a click can miss.
            program.click("^Output$", "tab")
            return bool(program.matches("checksum"))

        wait_for("the program's output", output_is_shown)
        stage.picture(program, "67-live", "^Recording", "checksum", busy=True)
        program.click("^Stop$")
        program.find("was ended by SIGTERM")

    broken = stage.write("cut.clcapture", "CLSCOPEC")
    with stage.program(broken) as program:
        stage.picture(program, "68-unreadable-capture", "cut off")
