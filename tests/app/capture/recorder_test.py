"""What the recorder keeps of a program, and that the program does not notice."""

import json
import unittest

from recording import ADDED_SUM, GUEST, ON_POCL, RANGE_SUM, CaptureCase


class Contents(CaptureCase):
    def test_a_launch_has_its_sizes_and_lies_between_its_call_and_the_read(self) -> None:
        self.assertEqual(self.record("healthy", 3), f"sum {ADDED_SUM}\n")
        columns = "id, kernel, build, queue, global_x, global_y, local_x, snapshot"
        self.assertEqual(
            self.rows(f"SELECT {columns} FROM t ORDER BY id"),
            [[id, "add", 1, 1, 4096, 1, 64, id == 1] for id in (1, 2, 3)],
        )
        [[read_end]] = self.rows(
            "SELECT start_ns + duration_ns FROM calls WHERE function = 'clEnqueueReadBuffer'"
        )
        for call, queued, start, end in self.rows(
            "SELECT c.start_ns, queued_ns, l.start_ns, l.start_ns + l.duration_ns FROM launches l JOIN calls c ON l.call = c.id"
        ):
            self.assertTrue(call <= queued <= start <= end <= read_end, (call, queued, start, end, read_end))
        self.assertEqual(self.rows("SELECT status, from_cache FROM builds"), [["CL_SUCCESS", False]])
        self.assertEqual(
            self.rows("SELECT bytes, flags FROM buffers WHERE released_ns > created_ns"),
            2 * [[16384, "CL_MEM_READ_WRITE|CL_MEM_COPY_HOST_PTR"]],
        )
        self.assertEqual(self.file.stat().st_mode & 0o777, 0o600)

    def test_without_device_times_they_are_null(self) -> None:
        self.record("groups_of", 0, flags=("--no-device-times",))
        self.assertEqual(
            self.rows("SELECT start_ns, duration_ns, local_x FROM launches"), [[None, None, None]]
        )
        self.assertEqual(self.inspect()["kernels"][0]["device_ms"], None)

    def test_transfers_have_their_kinds_and_sizes(self) -> None:
        self.record_unnoticed("maps")
        self.assertEqual(
            self.rows("SELECT kind, bytes FROM transfers ORDER BY id"),
            [["fill", 16384], ["map", 128], ["unmap", 128], ["read", 16384]],
        )

    def test_snapshots_are_chosen_by_name_and_kept_within_their_budget(self) -> None:
        for flags, kept in (
            ("--snapshot none", []),
            ("--snapshot all", [1, 2, 3, 4]),
            ("--snapshot add:2 --snapshot add:4", [2, 4]),
            ("--snapshot-budget 60K", []),
        ):
            self.record("healthy", 4, flags=tuple(flags.split()))
            self.assertEqual(
                [id for [id] in self.rows("SELECT id FROM t WHERE snapshot ORDER BY id")], kept, flags
            )
        self.assertIn("snapshot budget", self.inspect()["notes"][0])

    def test_every_thread_is_recorded(self) -> None:
        self.record("threads", 500)
        self.assertEqual(
            self.rows("SELECT count(*), count(duration_ns), count(DISTINCT queue) FROM launches"),
            [[2000, 2000, 4]],
        )
        self.assertEqual(self.rows("SELECT count(DISTINCT thread) FROM calls"), [[5]])
        starts = [start for [start] in self.rows("SELECT start_ns FROM calls WHERE id <= 900 ORDER BY id")]
        self.assertEqual(starts, sorted(starts))

    def test_forked_and_executed_children_are_recorded(self) -> None:
        self.record_unnoticed("fork_and_exec")
        self.assertEqual(self.rows("SELECT count(DISTINCT process) FROM calls"), [[3]])
        self.assertEqual(self.rows("SELECT build FROM launches ORDER BY id"), [[1], [2], [2], [2], [1]])
        self.assertNotIn("crash", self.kinds())

    def test_a_snapshot_never_waits_for_a_user_event(self) -> None:
        for out_of_order in (0, 1):
            self.assertEqual(self.record_unnoticed("user_event", out_of_order), f"sum {11 * 4096}\n")
            self.assertEqual(
                self.rows("SELECT kernel FROM t WHERE snapshot ORDER BY id"), [["add"], ["bump"]]
            )

    def test_memory_that_the_host_may_not_read_has_snapshots(self) -> None:
        for scenario in ("sub_buffers", "images", "svm"):
            self.record_unnoticed(scenario, flags=("--snapshot", "all"))
            self.assertEqual(self.rows("SELECT count(*) FROM t WHERE NOT snapshot"), [[0]], scenario)

    def test_compiling_linking_and_binaries_are_builds(self) -> None:
        self.assertEqual(self.record("compile_and_link"), f"sum {2 * RANGE_SUM}\n")
        self.assertEqual(
            self.rows("SELECT step, options FROM builds WHERE id > 1 ORDER BY id"),
            [["compile", "-DFACTOR=2"], ["compile", ""], ["link", ""]],
        )
        self.assertEqual(self.rows("SELECT kernel, build FROM t"), [["both", 4]])
        self.record_unnoticed("from_binary")
        self.assertEqual(self.rows("SELECT kind FROM builds ORDER BY id"), [["source"], ["binary"]])

    @unittest.skipUnless(ON_POCL, "needs cl_khr_command_buffer")
    def test_extensions_calls_are_recorded_by_name(self) -> None:
        self.assertEqual(self.record("command_buffer"), f"sum {ADDED_SUM}\n")
        names = [
            "clCreateCommandBufferKHR",
            "clCommandNDRangeKernelKHR",
            "clFinalizeCommandBufferKHR",
            "clEnqueueCommandBufferKHR",
        ]
        self.assertEqual(
            self.rows("SELECT function, status FROM calls WHERE function LIKE '%KHR' ORDER BY id"),
            [[name, "CL_SUCCESS"] for name in names],
        )

    def test_the_environment_stays_out(self) -> None:
        self.environment["SECRET"] = "kept-from-the-capture"
        # Killing clscope leaves the file uncompressed, so that its bytes can be searched.
        self.execute(*self.capture_command("sh", "-c", f"{GUEST} healthy 1; kill -KILL $PPID"), status=-9)
        self.assertIn(b"kernel void add", self.file.read_bytes())
        self.assertNotIn(b"kept-from", self.file.read_bytes())
        self.assertEqual((self.inspect()["counts"]["launches"], self.inspect()["exit"]["status"]), (1, None))


class Printing(CaptureCase):
    def test_only_the_drivers_writes_count(self) -> None:
        self.assertEqual(self.record_unnoticed("printf"), "the program's own line\nitem 40\nand another\n")
        self.assertEqual(self.inspect()["printf"], "item 40\n")

    @unittest.skipUnless(ON_POCL, "the test driver runs on PoCL")
    def test_a_callback_is_added_or_passed_on_where_the_device_has_one(self) -> None:
        self.use_test_driver("platform Test\ndevice Mali\nextensions cl_arm_printf\n")
        self.assertNotIn("item", self.record_unnoticed("printf"))
        self.assertEqual(self.inspect()["printf"], "item 40\n")
        result = self.execute(*self.capture_command(GUEST, "printf_callback"))
        self.assertEqual(
            (result.stdout, result.stderr[:8]), ("the program's own line\nand another\n", "item 40\n")
        )
        self.assertEqual(self.inspect()["printf"], "item 40\n")

    @unittest.skipUnless(ON_POCL, "the test driver runs on PoCL")
    def test_printing_that_cannot_be_told_apart_is_said_to_be_missing(self) -> None:
        self.use_test_driver("platform Test\ndevice Other\n")
        self.assertIn("item 40", self.record("printf"))
        self.assertEqual(self.inspect()["printf"], None)
        self.assertIn("was not recorded", self.inspect()["notes"][0])


class Unnoticed(CaptureCase):
    def test_queries_have_the_same_answers(self) -> None:
        self.assertIn("profiling: -7,", self.record_unnoticed("questions"))

    def test_platforms_keep_their_order(self) -> None:
        del self.environment["OCL_ICD_VENDORS"]
        self.environment["OCL_ICD_FILENAMES"] = "libpocl.so.2"
        self.assertEqual(
            self.execute(*self.capture_command("clinfo", "-l")).stdout, self.execute("clinfo", "-l").stdout
        )

    def test_invalid_calls_get_the_drivers_errors(self) -> None:
        self.assertIn("-54\n", self.record_unnoticed("invalid_calls"))
        self.assertEqual(self.rows("SELECT id FROM launches WHERE snapshot"), [[1]])


class Exports(CaptureCase):
    def test_a_trace_links_each_launch_to_its_call(self) -> None:
        self.record("healthy", 3)
        self.inspect("--trace", "trace.json")
        events = json.loads((self.folder / "trace.json").read_text())["traceEvents"]
        slices = [event for event in events if event["ph"] == "X"]
        self.assertEqual(sum(event["cat"] == "call" for event in slices), self.inspect()["counts"]["calls"])
        self.assertEqual([event["name"] for event in slices if event["cat"] == "kernel"], 3 * ["add"])
        starts, ends = ({event["id"] for event in events if event["ph"] == phase} for phase in "sf")
        self.assertEqual((len(starts), starts), (4, ends))

    def test_two_captures_compare_by_kernel(self) -> None:
        self.record("healthy", 2)
        other = self.file.rename(self.folder / "other.clcapture")
        self.record("healthy", 5)
        [change] = self.inspect("--compare", other)["comparison"]
        self.assertEqual(
            (change["name"], change["launches"], change["other_launches"], change["same_outputs"]),
            ("add", 5, 2, True),
        )
        self.assertAlmostEqual(change["speed_up"], change["other_mean_ms"] / change["mean_ms"])


if __name__ == "__main__":
    unittest.main()
