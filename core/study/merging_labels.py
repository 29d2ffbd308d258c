"""Merges segments and contours. Where both changed the same rater's, the copy's version becomes a rater of its own."""

from collections import Counter
from collections.abc import Mapping
from itertools import pairwise

from ..labels import SET_ASIDE, new_id
from ..project.database import Row
from ..words import counted
from .merging_things import Things
from .news import Revision

_TRACK = "SELECT * FROM segments WHERE recording = ? AND lane = ? AND rater = ?"
_PLACE = "SELECT * FROM contours WHERE instrument = ? AND frame = ? AND rater = ?"


def merge_segments(things: Things, news: Mapping[str, Revision], watched: Mapping[str, Revision]) -> int:
    """Returns how many changed."""
    store, changed = things.ours.store, 0
    tracks: dict[tuple[str, ...], dict[str, Revision]] = {}
    for key, revision in news.items():
        row = revision.after or revision.before or {}
        if things.still_has(row):
            tracks.setdefault((row["recording"], row["lane"], row["rater"]), {})[key] = revision
    for (recording, lane, rater), revisions in tracks.items():
        place = things.own_id("recordings", recording), things.own_id("lanes", lane)
        own = {row["id"]: row for row in store.rows(_TRACK, *place, rater)}
        merged = _merged_track(things, own, revisions)
        if merged is None:
            own = {row["id"]: row for row in store.rows(_TRACK, *place, _aside(rater))}
            versions = things.theirs.store.rows(_TRACK.replace("segments", "labelled"), recording, lane, rater)
            merged = {row["id"]: row for row in (_set_aside(things, row) for row in versions)}
            things.conflicts.append(
                f"{things.name_of('recordings', place[0])}, lane “{things.name_of('lanes', place[1])}”: "
                f"{rater}'s labels were changed both here and in the copy. The copy's are under “{_aside(rater)}”, "
                "where a right-click keeps or deletes them."
            )
        for key in own.keys() - merged.keys():
            store.delete("segments", "id", key)
        for row in merged.values():
            store.put_row("segments", row)
        changed += sum(own.get(key) != merged.get(key) for key in own.keys() | merged.keys())
    for key, (_, after) in watched.items():
        if after and store.row("segments", key) and after["until"] > (store.row("watched", key) or {}).get("until", 0):
            store.put_row("watched", things.translated(after))
    return changed


def merge_contours(things: Things, news: Mapping[str, Revision]) -> int:
    """Returns how many changed."""
    store, changed, clashes = things.ours.store, 0, Counter[tuple[str, str]]()
    places: dict[tuple[str, int, str], Revision] = {}
    for before, after in news.values():  # one that was deleted and drawn again is two rows
        row = after or before or {}
        if things.still_has(row):
            place = things.own_id("instruments", row["instrument"]), row["frame"], row["rater"]
            known = places.get(place, Revision(None, None))
            places[place] = Revision(known.before or before, known.after or after)
    for (instrument, frame, rater), (before, after) in places.items():
        own = next(iter(store.rows(_PLACE, instrument, frame, rater)), None)
        if _pieces(own) == _pieces(after):
            continue
        if own and _pieces(own) != _pieces(before):
            clashes[own["recording"], rater] += 1
            own = next(iter(store.rows(_PLACE, instrument, frame, _aside(rater))), None)
            after = after and after | {"id": new_id(), "rater": _aside(rater)}
        if own:
            store.delete("contours", "id", own["id"])
        if after:
            store.put_row("contours", things.translated(after))
        changed += bool(own or after)
    things.conflicts += (
        f"{things.name_of('recordings', recording)}: {counted(count, 'contour')} of {rater}'s changed both here and in "
        f"the copy. The copy's are under “{_aside(rater)}”."
        for (recording, rater), count in clashes.items()
    )
    return changed


def _merged_track(things: Things, own: dict[str, Row], revisions: Mapping[str, Revision]) -> dict[str, Row] | None:
    """None if they cannot both be right."""
    merged = dict(own)
    for key, revision in revisions.items():
        before, after = (row and things.translated(row) for row in revision)
        if own.get(key) not in (before, after):
            return None
        merged.pop(key, None)
        merged |= {key: after} if after else {}
    # The same file may have been imported into both.
    spans = {(row["start"], row["stop"], row["label"], row["note"]): row for row in reversed(merged.values())}
    ordered = sorted(spans.values(), key=lambda row: row["start"])
    overlaps = any(later["start"] < earlier["stop"] for earlier, later in pairwise(ordered))
    return None if overlaps else {row["id"]: row for row in ordered}


def _set_aside(things: Things, row: Row) -> Row:
    confirmed = row.pop("confirmed_stop")
    open_from = confirmed if confirmed < row["stop"] else None
    return things.translated(row) | {"id": new_id(), "rater": _aside(row["rater"]), "open_from": open_from}


def _aside(rater: str) -> str:
    return rater + SET_ASIDE


def _pieces(row: Row | None) -> str | None:
    return row["pieces"] if row else None
