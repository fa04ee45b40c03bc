"""The tiers of an ELAN file, with every annotation linked to the one that it belongs to."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from xml.etree.ElementTree import Element

from ...support.errors import InputError
from .utterance import clean
from .xml_files import line_of, read_elements

_ROOT = "ANNOTATION_DOCUMENT"
# DoReCo wraps fillers, false starts and the like in a label: <<fp>uh>, or just <<ui>>.
_LABELLED = re.compile(r"<<\w+>([^<>]*)>|<p:>")
# Real files nest tiers up to seven deep. The limit also stops parents that form a circle.
_DEEPEST_TIER = 50


@dataclass(eq=False, slots=True)
class Annotation:
    """A value on a tier. Its times are in milliseconds, and `None` where it has none of its own."""

    tier: "Tier"
    value: str
    line: int
    slots: tuple[str, str] = ("", "")
    start: int | None = None
    end: int | None = None
    parent: "Annotation | None" = None
    children: "dict[Tier, list[Annotation]]" = field(default_factory=dict)

    def on(self, tier: "Tier | None") -> "list[Annotation]":
        """Gives the annotations on `tier` that belong to this one, or to its nearest ancestor."""
        path = [] if tier is None else tier.lineage()
        top: Annotation | None = self
        while top is not None and top.tier not in path:
            top = top.parent
        if top is None:
            return []
        found = [top]
        for step in reversed(path[: path.index(top.tier)]):
            found = [child for annotation in found for child in annotation.children.get(step, ())]
        return found

    def values(self, tier: "Tier | None") -> list[str]:
        """Gives the values that `on` finds, without the empty ones."""
        return [annotation.value for annotation in self.on(tier) if annotation.value]

    def times(self) -> tuple[int | None, int | None]:
        """Gives its own times, or those of the nearest ancestor that has both."""
        timed = self
        while (timed.start is None or timed.end is None) and timed.parent is not None:
            timed = timed.parent
        return timed.start, timed.end


@dataclass(eq=False)
class Tier:
    """A tier, with its annotations in the order of the file."""

    name: str
    type_name: str
    participant: str
    language: str
    line: int
    parent: "Tier | None" = None
    annotations: list[Annotation] = field(default_factory=list, repr=False)

    def lineage(self) -> "list[Tier]":
        """Gives this tier, its parent, and so on up to a tier that has none."""
        tiers = [self]
        while tiers[-1].parent is not None and len(tiers) <= _DEEPEST_TIER:
            tiers.append(tiers[-1].parent)
        return tiers

    def filled(self) -> list[Annotation]:
        return [annotation for annotation in self.annotations if annotation.value]

    def is_subdivided(self) -> bool:
        """Tells whether some annotation of the parent tier has several of this one."""
        return any(a.parent and len(a.parent.children[self]) > 1 for a in self.annotations)


def read_tiers(blocks: Iterable[str], name: str) -> list[Tier]:
    """Reads all the tiers, in the order of the file. Only one tier's XML is held at a time."""
    times: dict[str, int] = {}
    parent_names: dict[Tier, str | None] = {}
    by_id: dict[str, Annotation] = {}
    references: dict[Annotation, _Reference] = {}
    for element in read_elements(blocks, name, [_ROOT], {"TIME_SLOT", "TIER"}, "an ELAN file"):
        if element.tag == "TIER":
            parent_names[_tier(element, by_id, references)] = element.get("PARENT_REF")
        elif re.fullmatch(r"\d{1,15}", value := element.get("TIME_VALUE", "")):
            times[element.get("TIME_SLOT_ID", "")] = int(value)
    tiers, by_name = list(parent_names), {tier.name: tier for tier in parent_names}
    for tier in tiers:
        tier.parent = by_name.get(parent_names[tier] or "\n")
        for annotation in tier.annotations:
            annotation.start, annotation.end = map(times.get, annotation.slots)
    for tier in tiers:
        if len(tier.lineage()) > _DEEPEST_TIER:
            raise InputError(f"{name}:{tier.line}: the parents of tier {tier.name!r} never end")
    _link_by_reference(references, by_id, name)
    for tier in sorted(tiers, key=lambda tier: len(tier.lineage())):
        if tier.parent is not None:
            link_by_time(tier, tier.parent)
    return tiers


_Reference = tuple[str | None, str | None]
"""The identifiers of an annotation's parent and of the sibling before it."""


def _tier(
    element: Element, by_id: dict[str, Annotation], references: dict[Annotation, _Reference]
) -> Tier:
    """Makes a tier without links or times, and enters its annotations in the two tables."""
    tier = Tier(
        name=element.get("TIER_ID", ""),
        type_name=element.get("LINGUISTIC_TYPE_REF", ""),
        participant=clean(element.get("PARTICIPANT")),
        language=element.get("LANG_REF", ""),
        line=line_of(element),
    )
    for item in element.findall("ANNOTATION/*"):
        value = clean(_LABELLED.sub(r"\1", item.findtext("ANNOTATION_VALUE", "")))
        slots = item.get("TIME_SLOT_REF1", ""), item.get("TIME_SLOT_REF2", "")
        tier.annotations.append(annotation := Annotation(tier, value, line_of(item), slots))
        by_id[item.get("ANNOTATION_ID", "")] = annotation
        if item.tag == "REF_ANNOTATION":
            references[annotation] = item.get("ANNOTATION_REF"), item.get("PREVIOUS_ANNOTATION")
    return tier


def _link_by_reference(
    references: Mapping[Annotation, _Reference], by_id: Mapping[str, Annotation], name: str
) -> None:
    following: dict[Annotation, Annotation] = {}
    for annotation, (parent_id, previous_id) in references.items():
        annotation.parent = by_id.get(parent_id or "")
        if annotation.parent is None or annotation.parent.tier is not annotation.tier.parent:
            raise InputError(
                f"{name}:{annotation.line}: this annotation belongs to "
                f"{parent_id!r}, which is not on the parent tier"
            )
        if previous := by_id.get(previous_id or "\n"):
            following[previous] = annotation
    # Siblings are in the order of their links, which need not be that of the file.
    later, placed = set(following.values()), set()
    for first in sorted(references, key=later.__contains__):
        current: Annotation | None = first
        while current is not None and current.parent is not None and current not in placed:
            placed.add(current)
            current.parent.children.setdefault(current.tier, []).append(current)
            current = following.get(current)


def link_by_time(tier: Tier, parent_tier: Tier) -> None:
    """Puts each time-aligned annotation under the one of `parent_tier` that it lies in."""
    tier.parent = parent_tier
    by_first_slot = {a.slots[0]: a for a in parent_tier.annotations if a.slots[0]}
    timed = [a for a in parent_tier.annotations if None not in a.times()]
    timed.sort(key=lambda a: a.times()[0] or 0)
    starts = [a.times()[0] or 0 for a in timed]
    for run in _runs([a for a in tier.annotations if a.parent is None], by_first_slot):
        parent = by_first_slot.get(run[0].slots[0])
        if parent is None and run[0].start is not None:
            middle = (run[0].start + (run[0].end or run[0].start)) / 2
            at = bisect_right(starts, middle) - 1
            parent = timed[at] if at >= 0 and middle <= (timed[at].times()[1] or 0) else None
        for annotation in run if parent else ():
            annotation.parent = parent
        if parent:
            parent.children.setdefault(tier, []).extend(run)


def _runs(
    annotations: list[Annotation], parent_slots: Mapping[str, Annotation]
) -> Iterator[list[Annotation]]:
    """Yields runs of annotations in order: one whose start is known, then those with no time."""
    firsts = [a for a in annotations if a.start is not None or a.slots[0] in parent_slots]
    unaligned = {a.slots[0]: a for a in annotations if a.start is None}
    for first in firsts:
        unaligned.pop(first.slots[0], None)
    for first in sorted(firsts, key=lambda a: a.start or 0):
        run = [first]
        while run[-1].slots[1] in unaligned:
            run.append(unaligned.pop(run[-1].slots[1]))
        yield run
