"""ELAN's annotation files. A tier is a lane, and its annotator the rater."""

from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote, unquote
from xml.etree.ElementTree import Element

from ..files import write_whole
from ..words import counted
from .document import Document
from .entries import Contents, Entry, Labelled, Moment, ReadOptions
from .numbers import attribute_in


def read(document: Document, options: ReadOptions) -> Contents | None:
    root = document.xml
    if root is None or root.tag != "ANNOTATION_DOCUMENT":
        return None
    media = [one for one in root.iter("MEDIA_DESCRIPTOR") if not one.get("MIME_TYPE", "").startswith("audio")]
    video = unquote(media[0].get("MEDIA_URL", "")) if media else ""
    origin = attribute_in(document.path, media[0], "TIME_ORIGIN", 0) if media else 0
    moments = {
        slot.get("TIME_SLOT_ID"): Moment(seconds=(attribute_in(document.path, slot, "TIME_VALUE") + origin) / 1000)
        for slot in root.iter("TIME_SLOT")
        if "TIME_VALUE" in slot.attrib
    }
    by_id = {one.get("ANNOTATION_ID"): one for one in root.iterfind("TIER/ANNOTATION/*")}
    contents, empty, untimed = Contents(may_overlap=True), 0, 0
    for tier in root.iter("TIER"):
        rater = tier.get("ANNOTATOR", "")
        lane = tier.get("TIER_ID", "").removesuffix(f"@{rater}")
        is_subdivided = tier.find("ANNOTATION/*[@PREVIOUS_ANNOTATION]") is not None
        for annotation in tier.iterfind("ANNOTATION/*"):
            label, timed = annotation.findtext("ANNOTATION_VALUE", "").strip(), _timed(annotation, by_id)
            start, stop = (moments.get(timed.get(f"TIME_SLOT_REF{end}")) for end in (1, 2))
            if label and start and stop and not is_subdivided:
                contents.entries.append(Entry(label, start, stop, video, lane, rater))
            else:
                empty, untimed = empty + (not label), untimed + bool(label)
    for count, why in ((empty, "with no text"), (untimed, "with no time of their own")):
        contents.notes += [f"Left out {counted(count, 'annotation')} {why}."] if count else []
    return contents


def write(path: Path, videos: Sequence[Labelled]) -> None:
    from pympi.Elan import Eaf, to_string

    [video], eaf = videos, Eaf(author="")
    eaf.remove_tier("default")
    link = quote(video.name + video.suffix)
    eaf.add_linked_file(f"file:///{link}", f"./{link}", "video/mp4" if video.suffix == ".mp4" else "video/*")
    has_raters = len({entry.rater for entry in video.entries}) > 1
    for entry in video.entries:
        tier = f"{entry.lane}@{entry.rater}" if has_raters else entry.lane
        if tier not in eaf.tiers:
            eaf.add_tier(tier, ann=entry.rater)
        start, stop = (round(1000 * seconds) for seconds in entry.times)
        eaf.add_annotation(tier, start, max(stop, start + 1), entry.label)
    write_whole(path, f'<?xml version="1.0" encoding="UTF-8"?>\n{to_string(eaf)}'.encode())


def _timed(annotation: Element, by_id: dict[str | None, Element]) -> Element:
    """One on a dependent tier has the time of the one that it refers to."""
    seen = set()
    while (parent := annotation.get("ANNOTATION_REF", "")) in by_id and parent not in seen:
        seen.add(parent)
        annotation = by_id[parent]
    return annotation
