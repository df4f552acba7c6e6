"""A declared layout in the form that the dock manager saves and restores."""

from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement, tostring

from app.workspace import Layout, Tabs

_LEFT_WIDTH, _RIGHT_WIDTH = 224, 288
_ACROSS, _DOWN = "|", "-"

_Part = tuple[Element | None, float]
"""Docks, if there are any, and their size along the splitter that they are in."""


def dock_state(layout: Layout, width: int, height: int) -> bytes:
    centre_width = max(width - _LEFT_WIDTH - _RIGHT_WIDTH, _RIGHT_WIDTH)
    top_height = height * (1 - layout.bottom_height)
    left = [(_areas(_DOWN, layout.left, height), _LEFT_WIDTH)]
    beside, above = ([], left) if layout.wide_bottom else (left, [])
    centre = _areas(_ACROSS, layout.centre, centre_width, layout.centre_shares), centre_width
    right = _areas(_DOWN, layout.right, top_height, layout.right_shares), _RIGHT_WIDTH
    top = _split(_ACROSS, [*above, centre, right]), top_height
    bottom = _areas(_ACROSS, layout.bottom, width, layout.bottom_shares), height - top_height
    whole = _split(_ACROSS, [*beside, (_split(_DOWN, [top, bottom]), width - _LEFT_WIDTH)])
    state = Element("QtAdvancedDockingSystem", Version="1", UserVersion="0", Containers="1")
    SubElement(state, "Container", Floating="0").extend([] if whole is None else [whole])
    return tostring(state, xml_declaration=True)


def _areas(way: str, places: Sequence[Tabs], size: float, shares: Sequence[float] = ()) -> Element | None:
    shares = shares or [1] * len(places)
    parts = [(_area(tabs), size * share / sum(shares)) for tabs, share in zip(places, shares, strict=True)]
    return _split(way, parts)


def _area(tabs: Tabs) -> Element:
    area = Element("Area", Tabs=str(len(tabs)), Current=tabs[0])
    area.extend([Element("Widget", Name=name, Closed="0") for name in tabs])
    return area


def _split(way: str, parts: Sequence[_Part]) -> Element | None:
    present = [(docks, size) for docks, size in parts if docks is not None]
    if len(present) < 2:
        return present[0][0] if present else None
    splitter = Element("Splitter", Orientation=way, Count=str(len(present)))
    splitter.extend([docks for docks, _ in present])
    SubElement(splitter, "Sizes").text = " ".join(str(round(size)) for _, size in present)
    return splitter
