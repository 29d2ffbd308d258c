"""What an import is told, and what it says back."""

from dataclasses import dataclass, field

from ..formats.entries import Units
from ..words import counted, listed

_MOST_NOTES = 10


@dataclass(frozen=True, slots=True)
class ImportOptions:
    video: str | None = None
    rater: str | None = None
    lane: str | None = None
    format: str | None = None
    units: Units | None = None
    replace: bool = False
    """Whether labels that a person made in the window may give way."""
    dry_run: bool = False
    observation: str | None = None
    previewed_at: int | None = None
    """The `last_edit` of the dry run that the user has agreed to. Later work never gives way."""


@dataclass(slots=True)
class Imported:
    segments: int = 0
    contours: int = 0
    already_there: int = 0
    replaced: int = 0
    replaced_by_hand: int = 0
    formats: list[str] = field(default_factory=list)
    videos: list[str] = field(default_factory=list)
    raters: list[str] = field(default_factory=list)
    matched_classes: dict[str, str] = field(default_factory=dict)
    """From the file's spelling to the project's."""
    new_classes: list[str] = field(default_factory=list)
    new_lanes: list[str] = field(default_factory=list)
    new_instruments: list[str] = field(default_factory=list)
    examples: list[str] = field(default_factory=list)
    observations: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    has_shapes: bool = False
    last_edit: int = 0

    @property
    def noun(self) -> str:
        return "segment" if not self.has_shapes else "label" if self.matched_classes or self.new_classes else "contour"

    def summary(self, most_notes: int = _MOST_NOTES) -> list[str]:
        counts = {"segment": self.segments, "contour": self.contours}
        new = " and ".join(
            counted(count, f"new {noun}") for noun, count in counts.items() if count or noun == self.noun
        )
        lines = [f"{new or 'Nothing new'} in {listed(self.videos, most=3)}."]
        lines += [f"Read as {listed(self.formats)}. Labelled by {listed(self.raters)}."]
        lines += [f"{counted(self.already_there, self.noun)} already there."] if self.already_there else []
        matched = [name if name == own else f"{name} → {own}" for name, own in self.matched_classes.items()]
        for title, names in (
            ("It begins with", self.examples),
            ("Classes that match", matched),
            ("New classes", self.new_classes),
            ("New lanes", self.new_lanes),
            ("New instruments", list(dict.fromkeys(self.new_instruments))),
        ):
            lines += [f"{title}: {listed(names, most=60)}."] if names else []
        by_hand = f", {self.replaced_by_hand:,} of them made by hand or out of body" if self.replaced_by_hand else ""
        lines += [f"Replaces all or part of {counted(self.replaced, self.noun)}{by_hand}."] if self.replaced else []
        lines += ["If these labels are somebody else's, name their rater to keep both."] if self.replaced else []
        more = len(self.notes) - most_notes
        return lines + self.notes[:most_notes] + ([f"And {counted(more, 'more note')}."] if more > 0 else [])
