"""Each finding, on a program that has the fault and on its healthy neighbours."""

import unittest

from recording import ON_POCL, SAMPLE, CaptureCase


class Findings(CaptureCase):
    def check(self, kind: str, faulty: list[str], healthy: list[str]) -> None:
        for scenario in faulty + healthy:
            with self.subTest(scenario):
                self.record(*scenario.split())
                # A busy machine can leave any program's device idle.
                found = [other for other in self.kinds() if other == kind or other != "idle_device"]
                self.assertEqual(found, [kind] if scenario in faulty else [])

    def message(self, kind: str) -> str:
        return str(
            next(finding["message"] for finding in self.inspect()["findings"] if finding["kind"] == kind)
        )

    def test_a_failed_call_is_named_with_its_place_and_a_failed_query_is_not(self) -> None:
        self.check("failed_call", [], ["healthy 200"])
        self.check("failed_call", ["failed_call"], [])
        self.assertRegex(
            self.message("failed_call"),
            r"clSetKernelArg failed with CL_INVALID_ARG_SIZE.*findings\.cpp:\d+.*kernel add, index 2, bytes 1",
        )

    def test_a_failed_build_has_its_first_error(self) -> None:
        self.check("failed_build", ["failed_build"], [])
        self.assertIn("undeclared identifier 'missing'", self.message("failed_build"))

    def test_five_equal_builds_are_repetition(self) -> None:
        self.check("rebuilt_program", ["builds 5"], ["builds 4", "other_builds 5"])

    def test_fifty_unreleased_objects_pile_up(self) -> None:
        self.check("leak", ["kept_buffers 50", "kept_events 50"], ["kept_buffers 49", "released_objects 100"])

    def test_fifty_waits_are_needless_unless_the_program_reads(self) -> None:
        self.check("wait_after_every_launch", ["waits 50"], ["waits 49", "waits_to_read 60"])

    def test_fifty_uploads_are_needless_only_if_the_buffer_still_held_those_bytes(self) -> None:
        self.check(
            "unchanged_upload",
            ["same_uploads 50"],
            ["same_uploads 49", "other_uploads 60", "restoring_uploads 60"],
        )

    def test_idleness_counts_between_launches_alone(self) -> None:
        self.check("idle_device", ["sleep_between 150"], ["sleep_around 150"])

    def test_groups_of_one_waste_the_device(self) -> None:
        self.check("poor_work_group", ["groups_of 1"], ["groups_of 64", "groups_of 0"])

    @unittest.skipUnless(ON_POCL, "a GPU's driver survives a bad access")
    def test_a_crash_names_the_launch_in_flight(self) -> None:
        for flags in ((), ("--snapshot", "none"), ("--no-device-times",)):
            self.record("crash", flags=flags, status=139)
            self.assertEqual(self.inspect()["exit"], {"status": 139, "signal": 11})
            self.assertRegex(self.message("crash"), r"SIGSEGV.*In flight: crash \(launch 2\)\.$")

    def test_the_sample_has_its_five_faults_in_order_of_cost(self) -> None:
        self.execute(*self.capture_command(SAMPLE))
        expected = {
            "leak",
            "poor_work_group",
            "rebuilt_program",
            "unchanged_upload",
            "wait_after_every_launch",
        }
        self.assertEqual(set(self.kinds()) - {"idle_device"}, expected)
        costs = [finding["cost_ms"] for finding in self.inspect()["findings"]]
        self.assertEqual(costs, sorted(costs, reverse=True))


if __name__ == "__main__":
    unittest.main()
