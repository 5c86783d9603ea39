"""Profiling and tuning a kernel on the Kernel page, as docs/qa.md lists it."""

from stage import Stage

SMOOTHING_KERNEL = """// clscope: --global n,n/ROWS --local 16,4 --arg n=256
// clscope: --arg in=random:n*n --arg out=zeros:n*n
#ifndef ROWS
#define ROWS 1
#endif

// Smooths a picture and turns it on its side.
kernel void smooth(global const float* in,
                   global float* out, int n) {
  const int x = get_global_id(0);
  for (int row = 0; row < ROWS; ++row) {
    const int y = get_global_id(1) * ROWS + row;
    float sum = in[y * n + max(x - 1, 0)];
    sum += 2 * in[y * n + x];
    sum += in[y * n + min(x + 1, n - 1)];
    out[x * n + y] = sum / 4;
  }
}
"""


def tuning(stage: Stage) -> None:
    with stage.program(stage.write("smooth.cl", SMOOTHING_KERNEL)) as program:
        program.click("^Profile$", "Button")
        stage.picture(program, "3p-profile", "Bound by", "768 KiB read", charts=1)
        program.click("^Source and code")
        stage.picture(program, "3q-source-and-code", "strided by 1 KiB")
        program.click("^Close$")

        program.click("^Tune$", "Button")
        program.find("Say what to vary")
        stage.desktop.xdotool("type", "--delay", 4, "ROWS=1,4,3 local=16x4,64x1,8x8")
        program.press("Return")
        stage.picture(program, "3r-tuned", "Tried 9 of 9", "passes Check", charts=1)
        program.click("^Use the fastest$")
        program.wait_until_idle()
        program.click("^Open as a table$")
        program.find("9 rows")
