import csv

import pytest
from samples import contents, labels_in, write_video

from endolab.core import segment_edits as edits
from endolab.core.errors import UserError
from endolab.core.exporting import export_labels
from endolab.core.importing import ImportOptions, import_labels
from endolab.core.labels import Segment
from endolab.core.project import Project
from endolab.core.project.adding import add_videos

EXPECTED = [(25, 60, "marking"), (60, 125, "Präparation")]
SPELLINGS = {
    "frames": "video,label,start_frame,stop_frame\ncase01,marking,25,60\ncase01,Präparation,60,125\n",
    "times": "label,start_time,stop_time\nmarking,1.0,2.41\nPräparation,2.39,5\n",
    "semicolons": "Phase;Start (s);End (s)\r\nMarking;1,0;2,4\r\nPräparation;2,4;5,0\r\n",
    "title and gaps": "Labels, March\n\nEnd\tStart\tActivity\n\n"
    "0:05\t0:02.4\tPräparation\n\t\t\n0:00:02.4\t0:01\t marking \n",
    "decimals": "label,start_frame,stop_frame\nmarking,25.000,60.000\nPräparation,60.000,125.000",
    "exponents": "label,start_time,stop_time\nmarking.,1.0E+00,2.4E+00\nPräparation,2.4E+00,5.0E+00",
    "file name": "video,label,start_frame,stop_frame\nD:\\cases\\case01.mp4,marking,25,60\nCASE01,Präparation,60,125\n",
    "repeated row": "label,start_frame,stop_frame\nmarking,25,60\nmarking,25,60\nPräparation,60,125\n",
}


@pytest.fixture
def load(project, tmp_path):
    def load(text, name="case01.csv", encoding="utf-8", **options):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return import_labels(project.folder, [tmp_path / name], ImportOptions(**options))

    return load


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_tables_as_people_keep_them(project, recording, load, spelling):
    assert load(SPELLINGS[spelling]).new_classes == ["Präparation"]
    assert labels_in(project, recording) == EXPECTED


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_excels_encodings(project, recording, load, encoding):
    load(SPELLINGS["frames"], encoding=encoding)
    assert labels_in(project, recording) == EXPECTED


def test_jigsaws_counts_from_one_and_includes_both_ends(project, recording, load):
    load("80 219 G1 \r\n220 230 G1 \r\n", "case.txt")
    assert labels_in(project, recording) == [(79, 219, "G1"), (219, 230, "G1")]


def test_with_starts_only_the_last_end_is_open(project, recording, load):
    load("label,start_time\nmarking,1\ninjection,4\n")
    assert [(s.stop, s.open_from) for s in project.segments.of(project.own_track(recording.id))] == [
        (100, None),
        (250, 101),
    ]


def test_bare_numbers_need_their_units(project, recording, load):
    with pytest.raises(UserError, match="--units"):
        load("label,start,end\nmarking,2,4\n")
    load("label,start,end\nmarking,2,4\n", units="seconds")
    assert labels_in(project, recording) == [(50, 100, "marking")]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("case01,b,ten,20", "not a frame number"),
        ("case01,b,-5,20", "not a frame number"),
        ("case01,b,30,20", "stops before it starts"),
        ("case01,b,5,20", "before .*line 2 stops"),
        ("case01,b,900,950", "starts after the end"),
        ("case01,,20,30", "no label"),
        ("case99,b,20,30", "no video called “case99”"),
        ('case01,"b,20,30', "quotation marks"),
        ("case01,b,20,30,5", "more cells"),
    ],
)
def test_a_bad_row_is_named_and_nothing_is_stored(project, load, row, cause):
    before = contents(project)
    with pytest.raises(UserError, match=f"line 3: .*{cause}"):
        load(f"video,label,start_frame,stop_frame\ncase01,a,0,10\n{row}\n")
    assert contents(project) == before


def test_dry_runs_and_repeats_change_nothing_and_one_undo_takes_it_all_back(project, load):
    before = contents(project)
    assert load(SPELLINGS["frames"], dry_run=True).segments == 2
    assert contents(project) == before
    load(SPELLINGS["frames"])
    assert load(SPELLINGS["times"]).already_there == 2
    project.store.undo()
    assert contents(project) == before


def test_a_correction_by_hand_gives_way_only_when_asked(project, recording, load):
    load(SPELLINGS["frames"])
    project.segments.change(project.own_track(recording.id), "Move", lambda old: edits.move_boundary(old, 60, 70, 250))
    with pytest.raises(UserError, match="2 segments made by hand"):
        load(SPELLINGS["frames"])
    load(SPELLINGS["frames"], replace=True)
    assert labels_in(project, recording) == EXPECTED


@pytest.mark.parametrize("dropped", [(), ("start_frame", "stop_frame")])
def test_round_trip_on_uneven_frames_with_awkward_text(tmp_path, dropped):
    video = write_video(tmp_path / "=case.mkv", stamps=[n if n < 20 else 3 * n - 40 for n in range(60)])
    with Project.create(tmp_path / "a", rater="@me") as first, Project.create(tmp_path / "b", rater="@me") as second:
        [recording], [twin] = (add_videos(project.folder, [video]).recordings for project in (first, second))
        names = ["=1+1", "'=x", 'a, "b"; <i>']
        segments = [
            Segment(9 * n, 9 * n + 9, first.classes.add(name).id, "-two\nlines") for n, name in enumerate(names)
        ]
        first.segments.change(
            first.own_track(recording.id), "", lambda _: [*segments, Segment(40, 60, "unknown", open_from=45)]
        )
        with export_labels(first.folder, tmp_path / "out.csv").path.open(encoding="utf-8", newline="") as file:
            rows = list(csv.DictReader(file))
        assert not any(cell.startswith(("=", "@", "-", "+")) for row in rows for cell in row.values())
        assert (rows[2]["start_time"], rows[2]["stop_time"]) == ("0.720", "1.640")
        with (tmp_path / "in.csv").open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(
                file, [column for column in rows[0] if column not in dropped], extrasaction="ignore"
            )
            writer.writeheader()
            writer.writerows(rows)
        import_labels(second.folder, [tmp_path / "in.csv"])
        assert labels_in(second, twin) == labels_in(first, recording)
        assert [(s.note, s.open_from) for s in second.segments.of(second.own_track(twin.id))][2:] == [
            ("-two\nlines", None),
            ("", 45),
        ]
