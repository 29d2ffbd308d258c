import numpy as np
import openpyxl
import pytest

from endolab.calibration.trackers import read_log
from endolab.calibration.trackers.log import Conventions, Samples
from endolab.calibration.trackers.motion import Motion
from endolab.calibration.transforms import inverse, of_twist, twist_of
from endolab.core.errors import UserError

# A turn about z whose quaternion is (0.8, 0, 0, 0.6). Every sample log has it, then a lost sample, then it again.
POSE = np.array([[0.28, -0.96, 0, 10.5], [0.96, 0.28, 0, -20], [0, 0, 1, -1500], [0, 0, 0, 1]])
ROW_BY_ROW = " ".join(map(str, POSE.ravel()))
GOOD, LOST = "OK,0.8,0,0,0.6,10.5,-20,-1500", "Too Few Markers" + ",-3.697314E28" * 7
POLARIS = (
    "Tools,Port 0x01: Probe  s/n:1,Frame,Time "
    "[sec],Face,State,Q0,Qx,Qy,Qz,Tx,Ty,Tz,Error,Markers,State,Tx,Ty,Tz,Passive Strays\n"
)
POLARIS += "".join(
    f"2,Port 0x01: Probe  s/n:1,{n},{100 + n / 2},1,{pose},0.1,1,OK,1,2,3,Passive Strays\n"
    for n, pose in enumerate((GOOD, LOST, GOOD))
)
LOGS = {
    "polaris.csv": POLARIS,
    "semicolons.csv": "Exported today\n\n" + POLARIS.replace(",", ";").replace(".", ","),
    "no-header.csv": POLARIS.split("\n", 1)[1],
    "shouting.csv": POLARIS[:60].upper().replace("PROBE", "Probe") + POLARIS[60:].replace("OK", "ok."),
    "lost-but-ok.csv": POLARIS.replace("Too Few Markers", "OK"),
    "certus.csv": "Number of frames: 3\nFrequency: 2\nUnits: mm\n\n"
    "Frame,Probe q0,Probe qx,Probe qy,Probe qz,Probe x,Probe y,Probe z,Probe Error\n"
    "1, 0.8, 0, 0, 0.6, 10.5,-20,-1500, 0.1,\n2,,,,,,,,,\n3, 0.8, 0, 0, 0.6, 10.5,-20,-1500, 0.1,\n",
    "plus.igs.mha": "".join(
        f"Seq_Frame000{n}_ProbeToTrackerTransform = {ROW_BY_ROW}\nSeq_Frame000{n}_ProbeToTrackerTransformStatus = "
        f"{status}\n"
        f"Seq_Frame000{n}_ImageToCroppedImageTransform = {ROW_BY_ROW}\nSeq_Frame000{n}_Timestamp = {n / 2}\n"
        for n, status in enumerate(("OK", "INVALID", "OK"))
    )
    + "ElementDataFile = LOCAL\n\x00\x9c\xff",
    "Probe.tsv": "Time (ms)\tqw\tqx\tqy\tqz\tx [m]\ty [m]\tz [m]\tState\n"
    + "".join(
        f"{500 * n}\t0.8\t0\t0\t0.6\t0.0105\t-0.02\t-1.5\t{state}\n" for n, state in enumerate(("OK", "missing", "OK"))
    ),
    "Probe.txt": f"0 {ROW_BY_ROW}\n0.5{' 0' * 16}\n1 {ROW_BY_ROW}\n",
}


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
