"""Small files in the shapes that other programs write."""

import datetime
import json
import zipfile

import cv2
import numpy as np
import openpyxl
import pytest
from samples import contents, every_label, label, labels_in, write_pictures, write_video

from endolab.core.errors import UserError
from endolab.core.exporting import export_labels
from endolab.core.importing import ImportOptions, import_labels
from endolab.core.labels import Region
from endolab.core.project.adding import add_videos
from endolab.core.raster import mask_of


@pytest.fixture
def load(project, tmp_path):
    def load(name, content, **options):
        (tmp_path / name).write_text(content if isinstance(content, str) else json.dumps(content), encoding="utf-8")
        return import_labels(project.folder, [tmp_path / name], ImportOptions(**options))

    return load


def spans(project):
    return [(lane, start, stop, name) for _, lane, _, start, stop, name, _ in every_label(project)]


def areas(project, recording):
    names = {one.id: one.name for one in project.contours.instruments(recording.id)}
    contours = project.contours.of_recording(recording.id)
    return sorted((one.frame, names[one.instrument], int(mask_of(one.pieces, (160, 120)).sum())) for one in contours)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Frame\tPhase\n0\tA\n1\tA\n2\tB\n5\tB\n", [(0, 2, "A"), (2, 3, "B"), (5, 6, "B")]),
        ("0\t0\r\n25\t0\r\n50\t5\r\n", [(0, 50, "Preparation"), (50, 75, "CleaningCoagulation")]),
        ("Frame;Phase\n0;A\n40;B\n130;A\n", [(0, 40, "A"), (40, 130, "B"), (130, 250, "A")]),
        ("Frame\tPhase\n1\t1\n2\t1\n3\t2\n", [(1, 3, "1"), (3, 4, "2")]),
        ("Frame,Phase\n8.0E+00,cut\n9,CUT.\n", [(8, 10, "cut")]),
        ("0\t1.0\n25\t1.0\n", [(0, 50, "CalotTriangleDissection")]),
        ("Time,Behavior,Status\n1,a,START\n2,A,Stop\n", [(25, 50, "a")]),
        ("Phase,Start frame,End frame\nA,0,19\nB,20,29\nA,40,49\n", [(0, 20, "A"), (20, 30, "B"), (40, 50, "A")]),
        ("Phase,start_frame,stop_frame\nA,0,19\nB,20,29\n", [(0, 19, "A"), (20, 29, "B")]),
        ("Phase,First frame,Last frame\nA,5,5\n", [(5, 6, "A")]),
        (
            "Video,Reviewer,Phase,start_time,End\ncase01,X,A,0,1\n,,B,1,2\n,Y,B,0,2\n",
            [(0, 25, "A"), (25, 50, "B"), (0, 50, "B")],
        ),
        ("Time,Phase\n0:01,A\n0:04,B\n", [(25, 100, "A"), (100, 250, "B")]),
        ("Label,Start (s),Duration\nA,1,2\n", [(25, 75, "A")]),
        ("Label,start_ms,end_ms\nA,1000,2400\n", [(25, 60, "A")]),
        ("Label,Start,End\nA,0.000011574,0.000027778\n", [(25, 60, "A")]),
        ("Label,Start,End\nA,12:00:01 AM,12:00:03 AM\n", [(25, 75, "A")]),
        ("[March]\nLabel,start_frame,End\nA,1,20\n", [(1, 20, "A")]),
    ],
)
def test_tables_of_phases(project, load, text, expected):
    load("case01-phase.txt", text)
    assert [one[1:] for one in spans(project)] == expected


def test_a_workbook_with_a_sheet_for_each_video_and_times_as_typed(project, tmp_path):
    add_videos(project.folder, [write_video(tmp_path / "case02.mp4")])
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    for title, times, shown in (
        ("case01", (datetime.time(0, 1), datetime.time(0, 4)), "h:mm"),
        ("case02", (datetime.timedelta(seconds=0.4), datetime.time(0, 0, 2)), "mm:ss.0"),
    ):
        sheet = book.create_sheet(title)
        for row in (["Phases"], [], ["End", "Start", "Phase"], [*times[::-1], " MARKING"]):
            sheet.append(row)
        sheet["A4"].number_format = sheet["B4"].number_format = shown
    book.save(tmp_path / "all.xlsx")
    assert import_labels(project.folder, [tmp_path / "all.xlsx"]).matched_classes == {"MARKING": "marking"}
    assert [(one[0], *one[3:5]) for one in every_label(project)] == [("case01", 25, 100), ("case02", 10, 50)]


def test_a_formula_stays_text_in_a_workbook(project, recording, tmp_path):
    label(project, recording, "AB", (0, 5, "=1+1"))
    cell = openpyxl.load_workbook(export_labels(project.folder, tmp_path / "out.xlsx").path).active["D2"]
    assert (cell.value, cell.data_type) == ("=1+1", "s")


def boris(**observations):
    kinds = {"0": {"code": "p", "type": "Point event"}, "1": {"code": "s", "type": "State event"}}
    return {"behaviors_conf": kinds, "observations": observations}


def observed(files, *events, offset=0):
    rows = [[seconds, subject, code, "", "", 0] for seconds, subject, code in events]
    return {
        "file": {"1": files},
        "time offset": offset,
        "events": rows,
        "media_info": {"length": dict.fromkeys(files, 10)},
    }


def test_boris_states_alternate_for_each_subject(project, load):
    events = (2, "", "s"), (2.4, "left", "s"), (3, "", "p"), (4, "", "s"), (5, "left", "s"), (8, "", "s")
    live = {"type": "LIVE", "file": [], "events": [[1, "", "p", "", ""]]}
    report = load("study.boris", boris(one=observed(["C:\\cases\\case01.mp4"], *events, offset=1), live=live))
    assert spans(project) == [
        ("activity", 25, 75, "s"),
        ("activity", 175, 250, "s"),
        ("activity 2", 50, 51, "p"),
        ("left", 35, 100, "s"),
    ]
    assert any("“live”" in note for note in report.notes)


@pytest.mark.parametrize("join", [False, True])
def test_a_boris_clock_runs_on_through_its_videos(project, load, tmp_path, join):
    parts = [write_video(tmp_path / "a.mp4", 250, options={"crf": "30"}), write_video(tmp_path / "b.mp4", 70)]
    add_videos(project.folder, parts, join=join)
    load("x.boris", boris(one=observed(["a.mp4", "b.mp4"], (11, "", "s"), (12, "", "s"))))
    load("b.csv", "label,start_frame,stop_frame\nlate,60,70\n")
    expected = [("a", 275, 300), ("a", 310, 320)] if join else [("b", 25, 50), ("b", 60, 70)]
    assert [(one[0], *one[3:5]) for one in every_label(project)] == expected


def test_several_boris_observations_of_one_video_are_raters(project, load):
    both = boris(first=observed(["case01.mp4"], (1, "", "p")), second=observed(["case01.mp4"], (2, "", "p")))
    load("x.boris", both, observation="second")
    load("x.boris", both)
    assert [one[2:4] for one in every_label(project)] == [("AB", 50), ("first", 25), ("second", 50)]


def test_boris_tabular_events_under_their_preamble(project, load):
    rows = (
        "Observation id,one,,,\n,,,,\nTime offset (s),0.5,,,\n"
        + ",,,,\n" * 15
        + "Time,Media file path,Subject,Behavior,Status\n"
    )
    load("events.csv", rows + "1.5,case01.mp4,,s,START\n2.5,case01.mp4,,s,STOP\n4.5,case01.mp4,,p,POINT\n")
    assert spans(project) == [("activity", 25, 50, "s"), ("activity", 100, 101, "p")]


def test_label_studio_counts_from_one_and_may_overlap(project, load):
    results = [
        {"from_name": "action", "value": {"ranges": [{"start": start, "end": end}], "timelinelabels": [name]}}
        for start, end, name in ((30, 37, "b"), (11, 30, "a"))
    ]
    load(
        "export.json", [{"data": {"video": "/data/upload/1/3d3ad63e-case01.mp4"}, "annotations": [{"result": results}]}]
    )
    assert spans(project) == [("activity", 10, 30, "a"), ("activity 2", 29, 37, "b")]


def test_multibypass_is_in_milliseconds_with_events_on_top(project, load):
    def stretch(start, end, name):
        return {"start": start, "end": end, "label_name": name, "label_id": 0}

    load(
        "case01.mp4.json",
        {"phases": [stretch(0, 8000, "a"), stretch(1000, 2000, "out_of_body")], "steps": [stretch(0, 400, "s0")]},
    )
    assert spans(project) == [("activity", 0, 200, "a"), ("out of body", 25, 50, "out_of_body"), ("steps", 0, 10, "s0")]


def test_cholect50_goes_by_picture_or_by_second(project, load, tmp_path):
    add_videos(project.folder, [write_pictures(tmp_path / "VID73", [2, 5, 7, 9])])
    labels = {
        "fps": "1",
        "categories": {"phase": {"0": "a", "1": "b"}},
        "annotations": {"2": [[7, 0]], "5": [[3, 0]], "9": [[1, 1]]},
    }
    load("VID73.json", labels)
    load("VID73.json", labels, video="case01")
    assert [one[1:] for one in spans(project)] == [(0, 2, "a"), (3, 4, "b"), (50, 150, "a"), (225, 250, "b")]


def test_elan_dependent_tiers_and_empty_values(project, load):
    slots = "".join(f'<TIME_SLOT TIME_SLOT_ID="t{ms}" TIME_VALUE="{ms}"/>' for ms in (0, 1000, 2000))
    aligned = '<ANNOTATION><ALIGNABLE_ANNOTATION ANNOTATION_ID="a{0}" TIME_SLOT_REF1="t{0}" TIME_SLOT_REF2="t{1}">'
    aligned += "<ANNOTATION_VALUE>{2}</ANNOTATION_VALUE></ALIGNABLE_ANNOTATION></ANNOTATION>"
    child = '<REF_ANNOTATION ANNOTATION_ID="r" ANNOTATION_REF="a1000">'
    child += "<ANNOTATION_VALUE>y</ANNOTATION_VALUE></REF_ANNOTATION>"
    tiers = f'<TIER TIER_ID="one">{aligned.format(0, 1000, "")}{aligned.format(1000, 2000, "x")}</TIER>'
    tiers += f'<TIER TIER_ID="two"><ANNOTATION>{child}</ANNOTATION></TIER>'
    report = load("case01.eaf", f"<ANNOTATION_DOCUMENT><TIME_ORDER>{slots}</TIME_ORDER>{tiers}</ANNOTATION_DOCUMENT>")
    assert (spans(project), "1 annotation with no text" in report.notes[0]) == (
        [("one", 25, 50, "x"), ("two", 25, 50, "y")],
        True,
    )


def test_cvat_tracks_end_at_outside_and_its_masks_cover_their_box(project, recording, load):
    polygon = '<polygon frame="{}" outside="{}" points="0,0;10,0;10,10;0,10"/>'
    track = f'<track id="0" label="a">{polygon.format(20, 0)}{polygon.format(30, 1)}</track>'
    track += '<track label="b"><box frame="1"/></track>'
    image = '<image id="7" name="x.jpg" width="160" height="120">'
    image += '<mask label="m" rle="1, 4, 1" left="5" top="6" width="3" height="2"/></image>'
    report = load("case01.xml", f"<annotations>{track}{image}</annotations>")
    assert (areas(project, recording), "box (1)" in report.notes[0]) == ([(7, "m", 4), (20, "a", 100)], True)


def labelme(*shapes, size=(160, 120)):
    squares = [
        {"label": name, "group_id": group, "points": [[x, 0], [x + 10, 0], [x + 10, 10], [x, 10]]}
        for name, group, x in shapes
    ]
    return {"shapes": squares, "imagePath": "..\\img\\case01_000030.png", "imageWidth": size[0], "imageHeight": size[1]}


def test_labelme_groups_make_instruments_and_a_correction_is_not_overwritten(project, recording, load):
    picture = labelme(("a", 1, 0), ("a", 1, 20), ("a", 2, 40), ("b", 1, 60), ("b", None, 80))
    load("f.json", picture)
    assert areas(project, recording) == [(30, "a", 100), (30, "a", 200), (30, "b", 100), (30, "b", 100)]
    project.contours.change(project.contours.instruments(recording.id)[0].id, 30, "Mend", lambda pieces: pieces[:1])
    with pytest.raises(UserError, match="1 contour made by hand"):
        load("f.json", picture)


def test_contours_drawn_on_a_smaller_copy_or_on_the_region_are_fitted(project, recording, load):
    project.recordings.set_region(recording, Region(50, 0, 100, 100))
    load("f.json", labelme(("small", 1, 0), size=(80, 60)))
    load("f.json", labelme(("cropped", 1, 0), size=(100, 100)))
    assert areas(project, recording) == [(30, "cropped", 100), (30, "small", 400)]
    assert project.contours.at(recording.id, 30)[0].pieces[0].outline[0][0] in (-0.5, 49.5)
    with pytest.raises(UserError, match="90×20"):
        load("f.json", labelme(("other", 1, 0), size=(90, 20)))


@pytest.mark.parametrize(("suffix", "background", "colours", "names"), [
    (".png", 0, [(1, 1, 1)] * 2, ["Instrument"]),
    (".jpg", 255, [(0, 0, 0)] * 2, ["Instrument"]),
    (".png", 0, [(1, 1, 1), (2, 2, 2)], ["Class 1", "Class 2"]),
    (".png", 0, [(0, 0, 128), (0, 128, 0)], ["Class #008000", "Class #800000"]),
])  # fmt: skip
def test_masks_of_every_kind(project, recording, tmp_path, suffix, background, colours, names):
    mask, folder = np.full((120, 160, 3), background, np.uint8), tmp_path / "case01" / "masks"
    mask[11:31, 11:31], mask[51:71, 51:71] = colours
    folder.mkdir(parents=True)
    cv2.imwrite(str(folder / f"frame_9{suffix}"), mask)
    import_labels(project.folder, [folder])
    assert areas(project, recording) == [(9, name, 800 // len(names)) for name in names]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.json", "[" * 100_000, "nested more than 200"),
        ("a.xml", "<a>" * 100_000, "nested more than 200"),
        ("a.xml", '<!DOCTYPE a [<!ENTITY x "y">]><annotations>&x;</annotations>', "not valid XML"),
        ("a.json", '{"shapes": [\n{"label": "a", ', "line 2"),
        ("case01_1.json", '{"shapes": [{"label": "a", "points": [[1, "x"]]}]}', "shapes/0/points/0/1"),
        ("case01_999.json", json.dumps(labelme(("a", 1, 0)) | {"imagePath": ""}), "no frame 999"),
        ("case01.txt", "?\t0\n25\t0\n50\t0\n75\t0\n", "line 1: expected a frame"),
        ("case01.txt", "0\t0\n25\t0\n#REF!\t1\n75\t1\n100\t1\n", "line 3: expected a frame"),
        ("a.xlsx", "label,start_frame", "not an Excel workbook"),
    ],
    ids=range(9),
)
def test_a_bad_file_is_named_and_nothing_is_stored(project, load, name, text, cause):
    before = contents(project)
    with pytest.raises(UserError, match=cause):
        load(name, text)
    assert contents(project) == before


def test_frames_in_a_spreadsheets_scientific_format(project, recording, load):
    load("case01.csv", "label,start_frame,stop_frame\nmarking,0E+00,2.5E+01\n")
    assert labels_in(project, recording) == [(0, 25, "marking")]


def test_a_workbook_that_unpacks_past_the_limit_is_refused(project, tmp_path, monkeypatch):
    monkeypatch.setattr("endolab.core.formats.workbook.LARGEST_TEXT_BYTES", 10**6)
    with zipfile.ZipFile(tmp_path / "a.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("sheet", " " * 2 * 10**6)
    with pytest.raises(UserError, match="unpacks to over 1 MB"):
        import_labels(project.folder, [tmp_path / "a.xlsx"])


def test_an_out_of_body_mark_does_not_give_way_unasked_and_all_bad_rows_are_named(load):
    load("case01.csv", "label,start_time,stop_time\nOut-of-body,1,2\n")
    with pytest.raises(UserError, match="--replace"):
        load("case01.csv", "label,start_time,stop_time\nmarking,0,3\n")
    with pytest.raises(UserError, match=r"(?s)line 2: .*line 4: "):
        load("case01.csv", "label,start_time,stop_time\na,x,3\nb,3,4\n,4,5\n")
