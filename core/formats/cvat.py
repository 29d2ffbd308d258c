"""CVAT's XML 1.1, for videos (tracks) and for images. Shapes with one label and one group are one instrument."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import numpy as np

from ..contour_edits import Pieces
from ..files import write_whole
from ..labels import Piece
from ..numbered_pictures import split_name
from .document import Document
from .entries import Contents, Labelled, ReadOptions, Shape
from .numbers import attribute_in
from .polygons import LARGEST_SIDE, left_out, pieces_from, pieces_in_box, place_of_picture, polygon_of

_GROUPS_FROM = 10**6
"""So that a group's number is not taken for a track's."""


def read(document: Document, options: ReadOptions) -> Contents | None:
    root = document.xml
    if root is None or root.tag != "annotations":
        return None
    contents, skipped = Contents(is_collection=True), []
    for element, shape in (*_in_tracks(document, root), *_in_images(document, root)):
        if pieces := _pieces(document, element):
            contents.shapes.append(replace(shape, pieces=pieces))
        else:
            skipped.append(element.tag)
    contents.notes += left_out(skipped)
    return contents


def write(path: Path, videos: Sequence[Labelled]) -> None:
    """A track for each piece of each instrument. Every shape is a keyframe, so that CVAT interpolates nothing."""
    [video], root = videos, Element("annotations")
    frames = video.clock.number_of(video.clock.frames)
    _fill(root, version="1.1")
    meta = SubElement(root, "meta")
    task = _fill(
        SubElement(meta, "task"),
        name=video.name,
        size=frames,
        mode="interpolation",
        start_frame=0,
        stop_frame=frames - 1,
    )
    labels = SubElement(task, "labels")
    for name in sorted({shape.label for shape in video.shapes}):
        _fill(SubElement(labels, "label"), name=name, attributes="")
    _fill(SubElement(task, "original_size"), width=video.size[0], height=video.size[1])
    _fill(meta, source=video.name + video.suffix)
    tracks: dict[tuple[int, str, int], dict[int, Piece]] = {}
    for shape in video.shapes:
        for place, piece in enumerate(shape.pieces):
            tracks.setdefault((shape.instance, shape.label, place), {})[shape.frame] = piece
    for number, ((instance, label, _), pieces) in enumerate(sorted(tracks.items())):
        track = SubElement(root, "track", id=str(number), label=label, group_id=str(instance))
        for frame, piece in pieces.items():
            points = ";".join(f"{x:.2f},{y:.2f}" for x, y in polygon_of(piece))
            ends_here = frame + 1 not in pieces and frame + 1 < frames
            for outside in range(1 + ends_here):
                flags = {"outside": str(outside), "occluded": "0", "keyframe": "1", "z_order": "0"}
                SubElement(track, "polygon", flags, frame=str(frame + outside), points=points)
    indent(root)
    write_whole(path, tostring(root, "utf-8", xml_declaration=True))


def _fill(parent: Element, **children: object) -> Element:
    for tag, text in children.items():
        SubElement(parent, tag).text = str(text)
    return parent


def _whole(parent: Element, path: str) -> int:
    text = parent.findtext(path, "").strip()
    return int(text) if text.isdecimal() and len(text) < 12 else 0


def _in_tracks(document: Document, root: Element) -> Iterator[tuple[Element, Shape]]:
    """A shape that is `outside` only ends its track. In a project, each task's frames follow on from the last's."""
    tasks, first = {}, 0
    for task in root.findall("meta//task") or root.findall("meta/job"):
        video = task.findtext("source") or root.findtext("meta/source") or task.findtext("name", "")
        sides = [
            _whole(task, f"original_size/{side}") or _whole(root, f"meta/original_size/{side}")
            for side in ("width", "height")
        ]
        size = (sides[0], sides[1]) if all(sides) else None
        tasks[task.findtext("id")] = video, size, first
        first += _whole(task, "size")
    for place, track in enumerate(root.iterfind("track")):
        video, size, first = tasks.get(track.get("task_id")) or next(iter(tasks.values()), ("", None, 0))
        group = int(attribute_in(document.path, track, "group_id", 0))
        for element in (one for one in track if one.get("outside") != "1"):
            frame = int(attribute_in(document.path, element, "frame")) - first
            yield (
                element,
                Shape(track.get("label", ""), _GROUPS_FROM + group if group else place, frame, (), size, video),
            )


def _in_images(document: Document, root: Element) -> Iterator[tuple[Element, Shape]]:
    """Where the pictures' names are not one numbered series for each video, their order counts."""
    images = root.findall("image")
    are_numbered = all(
        re.search(r"\d$", Path(one.get("name", "")).stem) and split_name(one.get("name", "")) for one in images
    )
    for image in images:
        number = int(attribute_in(document.path, image, "id"))
        video, frame = place_of_picture(document.path, image.get("name", "")) if are_numbered else ("", number)
        width, height = (int(attribute_in(document.path, image, side, 0)) for side in ("width", "height"))
        ungrouped, size = Counter[str](), (width, height) if width and height else None
        for element in image:
            label, group = element.get("label", ""), int(attribute_in(document.path, element, "group_id", 0))
            ungrouped[label] += not group
            yield (
                element,
                Shape(label, group or -ungrouped[label], frame, (), size, video or root.findtext("meta/source", "")),
            )


def _pieces(document: Document, element: Element) -> Pieces:
    try:
        if element.tag == "polygon":
            return pieces_from(document.path, np.array(re.split("[,;]", element.get("points", "").strip("; ")), float))
        if element.tag == "mask":
            # Its runs cover only its box, row by row, and start with the background.
            left, top, width, height = (
                int(attribute_in(document.path, element, key)) for key in ("left", "top", "width", "height")
            )
            runs = np.array(element.get("rle", "").split(","), np.int32)
            if runs.sum() != width * height or max(width, height) > LARGEST_SIDE:
                raise ValueError
            return pieces_in_box(np.repeat(np.arange(len(runs)) % 2 == 1, runs).reshape(height, width), left, top)
    except (ValueError, OverflowError):
        raise document.error(f"the numbers of a {element.tag} do not make one.") from None
    return ()
