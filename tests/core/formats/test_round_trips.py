"""Every format that goes both ways, on a video of uneven frames and on numbered pictures."""

import cv2
import numpy as np
import pytest
from pycocotools.coco import COCO
from pympi.Elan import Eaf
from samples import HEIGHT, WIDTH, contents, every_label, label, write_pictures, write_video

from endolab.core.exporting import ExportOptions, export_labels
from endolab.core.formats import FORMATS
from endolab.core.importing import import_labels
from endolab.core.labels import Piece
from endolab.core.project import Project
from endolab.core.project.adding import add_videos
from endolab.core.raster import mask_of

AWKWARD = ["=1+1", "<b>ä & ü</b>", 'a, "b"; c', "-2"]
BOX = Piece(((10.2, 10.3), (60.4, 12.1), (58.3, 70.2), (12.1, 64.4)), (((25.3, 25.2), (40.2, 28.4), (30.4, 50.1)),))
TIP, OTHER = (
    Piece(((70.2, 5.1), (90.3, 8.2), (75.4, 30.3))),
    Piece(((100.1, 50.2), (159.5, 60.3), (159.5, 119.5), (110.2, 100.4))),
)
SIZE = (WIDTH, HEIGHT)


def written(holds):
    return [name for name, one in FORMATS.items() if one.writer and one.holds == holds]


@pytest.fixture(scope="module", params=["uneven", "pictures"])
def source(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("source")
    if request.param == "pictures":
        return write_pictures(folder / "case 1", [40 + n + n // 7 * 5 for n in range(60)])
    return write_video(folder / "case 1.mkv", stamps=[n if n < 20 else 3 * n - 40 for n in range(60)])


@pytest.fixture
def pair(tmp_path, source):
    with Project.create(tmp_path / "a", rater="AB") as first, Project.create(tmp_path / "b", rater="AB") as second:
        yield first, second, *(add_videos(one.folder, [source]).recordings[0] for one in (first, second))


def out_for(tmp_path, name):
    return tmp_path / "out" / (f"labels{FORMATS[name].suffixes[0]}" if FORMATS[name].file_for == "all" else "")


def carry(first, second, name, tmp_path, **options):
    out = export_labels(first.folder, out_for(tmp_path, name), name, options=ExportOptions(**options)).path
    import_labels(second.folder, [out])
    before = contents(second)
    again = import_labels(second.folder, [out])
    assert (again.segments, again.contours, contents(second)) == (0, 0, before)
    for file in [out] if out.is_file() else out.rglob("*.*"):
        assert str(tmp_path.name).encode() not in file.read_bytes()
    return out


@pytest.mark.parametrize("name", sorted(set(written("activities")) - {"cholec80-1fps"}))
def test_activities_come_back_on_the_same_frames(pair, tmp_path, name):
    first, second, recording, _ = pair
    keeps = FORMATS[name].keeps
    note = ["=x\nand more"] * ("notes" in keeps)
    spans = zip((0, 7, 19, 41), (7, 8, 33, 60), AWKWARD, strict=True)
    label(first, recording, "AB", *((*span, *note) for span in spans))
    if "raters" in keeps:
        label(first, recording, "@CD", (3, 21, "=1+1"), (21, 22, "=1+1"))
        label(first, recording, "AB", (5, 50, "unknown"), lane="steps")
    carry(first, second, name, tmp_path)
    assert every_label(second) == every_label(first)


def test_cholec80_at_one_frame_a_second_comes_back_to_the_second(project, recording, tmp_path, video):
    label(project, recording, "AB", (0, 75, "Preparation"), (75, 140, "CleaningCoagulation"), (200, 250, "Preparation"))
    with Project.create(tmp_path / "b", "cholec80", "AB") as second:
        add_videos(second.folder, [video])
        out = carry(project, second, "cholec80-1fps", tmp_path)
        assert (out / "case01-phase.txt").read_text().startswith("0\t0\n25\t0\n50\t0\n75\t5\n")
        assert [one[3:5] for one in every_label(second)] == [(0, 75), (75, 150), (200, 250)]


def outline(project, recording):
    for name, frames in (
        ("=grasper", {3: (BOX, TIP), 59: (TIP,)}),
        ("=grasper", {3: (OTHER,), 4: (OTHER,)}),
        ("hook", {20: (BOX,)}),
    ):
        instrument = project.contours.add_instrument(recording.id, name).id
        for frame, pieces in frames.items():
            project.contours.add(instrument, frame, pieces)


def masks_in(project, recording, key):
    instruments, masks = project.contours.instruments(recording.id), {}
    for one in project.contours.of_recording(recording.id):
        place = [other.id for other in instruments].index(one.instrument)
        own = (
            {"instance": (place, instruments[place].name), "class": instruments[place].name, "all": ""}[key],
            one.frame,
        )
        masks[own] = masks.get(own, False) | mask_of(one.pieces, SIZE)
    return {own: mask.tobytes() for own, mask in masks.items()}


@pytest.mark.parametrize("with_pictures", [False, True])
@pytest.mark.parametrize("name", written("contours"))
def test_contours_come_back_on_the_same_pixels(pair, tmp_path, name, with_pictures):
    first, second, recording, twin = pair
    outline(first, recording)
    carry(first, second, name, tmp_path, pictures=with_pictures)
    key = {"masks": "all", "class-masks": "class"}.get(name, "instance")
    assert masks_in(second, twin, key) == masks_in(first, recording, key)


@pytest.mark.parametrize("name", ["coco", "coco-rle"])
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_pycocotools_reads_the_same_masks(pair, tmp_path, name):
    first, _, recording, _ = pair
    outline(first, recording)
    coco = COCO(export_labels(first.folder, tmp_path / "out.json", name).path)
    for annotation, pieces in zip(coco.loadAnns(coco.getAnnIds(imgIds=1)), ((BOX, TIP), (OTHER,)), strict=True):
        theirs, ours = coco.annToMask(annotation) > 0, mask_of(pieces, SIZE)
        assert (theirs ^ ours).sum() < 0.01 * ours.sum()
        assert annotation["area"] == pytest.approx(ours.sum(), rel=0.02)
        assert annotation["bbox"] == pytest.approx(cv2.boundingRect(ours.astype(np.uint8)), abs=1.6)


def test_pympi_reads_the_same_times(project, recording, tmp_path):
    label(project, recording, "AB", (25, 60, "<b>"))
    eaf = Eaf(export_labels(project.folder, tmp_path / "out.eaf", "elan").path)
    assert eaf.get_annotation_data_for_tier("activity") == [(1000, 2400, "<b>")]
