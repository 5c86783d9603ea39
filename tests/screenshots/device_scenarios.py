"""Devices that one does not own, and a driver that dies in a query."""

from desktop import wait_for
from stage import Stage

TILED_KERNEL = """kernel void tiles(global double* out) {
  local double tile[80][80];
  tile[0][get_local_id(0)] = out[0];
  out[1] = tile[0][0];
}
"""
REPORT = """[A/0]  CL_DEVICE_NAME  Intel(R) Iris Graphics 6100 BroadWell U-Processor GT3 (as a customer reported it)
[A/0]  CL_DEVICE_TYPE  CL_DEVICE_TYPE_GPU
[A/0]  CL_DEVICE_VERSION  OpenCL 1.2
[A/0]  CL_DEVICE_EXTENSIONS  cl_khr_icd cl_khr_fp16 cl_intel_device_side_avc_motion_estimation
[A/0]  CL_DEVICE_LOCAL_MEM_SIZE  32768
[A/1]  CL_DEVICE_NAME  Mali-G610
"""


def will_it_run(stage: Stage) -> None:
    with stage.program(stage.write("customer.txt", REPORT)) as program:
        program.find("imported from customer.txt")
    with stage.program(stage.write("tiles.cl", TILED_KERNEL)) as program:
        program.press("alt+k")
        program.click("other &?devices", "action")
        stage.picture(program, "50-will-it-run", "lacks cl_khr_fp64", "^unknown$", "^yes$")
        program.click("^Properties$", "tab")
        program.click("^Intel", "cell", holding="ctrl")
        program.click("^Mali", "cell", holding="ctrl")
        stage.picture(program, "51-comparison-with-reports", "^not reported$")


def crashed_driver(stage: Stage) -> None:
    vendors = stage.drivers("workstation", pocl=False)
    trigger = stage.home / "crash"
    stage.write("libworkstation.so.txt", f"device Frail\ntype cpu\ncrash_while {trigger}\n")
    with stage.start(stage.write("fares.csv", "kind,fare\na,1\nb,2\na,4\n"), vendors=vendors) as program:
        program.wait_until_idle()
        program.enter_query("SELECT max(fare) FROM fares WHERE fare < 3")
        trigger.touch()
        program.press("ctrl+Return")
        wait_for("the crash", lambda: program.process.poll() is not None)
    trigger.unlink()
    with stage.program(vendors=vendors) as program:
        stage.picture(program, "52-after-a-crash", "during a query on Frail", "^fare$")
        program.press("ctrl+l", "ctrl+Return")
        program.find("^2$")
