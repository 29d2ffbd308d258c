import numpy as np
import openpyxl
import pytest
from sample_logs import GOOD, LOGS, LOST, POLARIS, POSE

from endolab.calibration.trackers import read_log
from endolab.calibration.trackers.log import Conventions, Samples
from endolab.calibration.trackers.motion import Motion
from endolab.calibration.transforms import inverse, of_twist, twist_of
from endolab.core.errors import UserError


def assert_read(log):
    [(name, samples)] = log.tools.items()
    assert (name, samples.is_tracked.tolist(), (samples.times - log.first_time).tolist()) == (
        "Probe",
        [True, False, True],
        [0, 0.5, 1],
    )
    assert samples.world_from_marker[2] == pytest.approx(POSE)


@pytest.mark.parametrize("name", LOGS)
def test_every_format_gives_the_same_poses_and_a_lost_sample_is_none(tmp_path, name):
    (tmp_path / name).write_text(LOGS[name], encoding="latin-1", newline="\r\n")
    assert_read(read_log([tmp_path / name]))


def test_a_workbook_with_no_header_and_no_times(tmp_path):
    book = openpyxl.Workbook()
    for n, pose in enumerate((GOOD, LOST, GOOD)):
        state, *numbers = pose.split(",")
        book.active.append([1, "Port 1: Probe  s/n:1", n, 1, state, *map(float, numbers), 0.1, 0])
    book.save(tmp_path / "log.xlsx")
    with pytest.raises(UserError, match="tracker_rate"):
        Motion(read_log([tmp_path / "log.xlsx"]).tool(None), 0)
    assert_read(read_log([tmp_path / "log.xlsx"], Conventions(rate=2)))


def test_a_bare_table_is_never_guessed(tmp_path):
    rows = ("0.0105, -0.02, -1.5, 0, 0, 0.6, 0.8", "0, 0, 0, 0, 0, 0, 0", "0.0105, -0.02, -1.5, 0, 0, -0.6, -0.8")
    (tmp_path / "Probe.csv").write_text("".join(f"{1.7e9 + n / 2}, {row}\n" for n, row in enumerate(rows)))
    with pytest.raises(UserError, match=r"--units.*--quaternion"):
        read_log([tmp_path / "Probe.csv"])
    assert_read(read_log([tmp_path / "Probe.csv"], Conventions("m", "xyzw")))
    backwards = read_log([tmp_path / "Probe.csv"], Conventions("m", "xyzw", "marker_from_world"))
    assert backwards.tool("probe").world_from_marker[0] == pytest.approx(np.linalg.inv(POSE))


def test_a_folder_of_matrices_is_read_in_the_order_of_its_numbers(tmp_path):
    for number, pose in ((2, POSE), (9, np.full((4, 4), np.nan)), (10, POSE)):
        np.savetxt(tmp_path / f"Probe.{number}.txt", pose)
    (tmp_path / "notes.txt").write_text("Recorded on Monday")
    assert_read(read_log([tmp_path], Conventions(rate=2)))


def test_a_bad_cell_is_named(tmp_path):
    (tmp_path / "log.csv").write_text(POLARIS.replace("10.5", "ten", 1))
    with pytest.raises(UserError, match="line 2: “ten”"):
        read_log([tmp_path / "log.csv"])


def swaying(times, pace=1.0):
    return of_twist(np.sin(pace * times[:, None] + np.arange(6)) * (20, 20, 20, 0.3, 0.3, 0.3))


def test_nothing_is_made_up_across_a_gap():
    times = np.delete(np.arange(200) / 50, np.s_[150:160])
    poses = swaying(times)
    poses[50], poses[51:, 0, 3] = np.nan, poses[51:, 0, 3] + 100
    motion = Motion(Samples(times, poses), 0)
    assert motion.covers(np.array([-0.01, 0, 0.98, 0.99, 1.01, 1.02, 3.1, 3.98, 3.99])).tolist() == [
        False,
        True,
        True,
        False,
        False,
        True,
        False,
        True,
        False,
    ]
    assert motion.at(np.array([0.97])) == pytest.approx(swaying(np.array([0.97])), abs=0.01)


@pytest.mark.parametrize(("pace", "gain"), [(1, 0.5), (25, 1)])
def test_averaging_helps_slow_motion_and_does_not_harm_fast(pace, gain):
    times, random = np.arange(1200) / 60, np.random.default_rng(0)
    poses = swaying(times, pace) @ of_twist(random.normal(0, (0.1, 0.1, 0.1, 0.001, 0.001, 0.001), (1200, 6)))
    between = times[100:-100] + 0.007
    errors = twist_of(inverse(swaying(between, pace)) @ Motion(Samples(times, poses), 0).at(between))
    assert errors[:, :3].std() < gain * 0.1
