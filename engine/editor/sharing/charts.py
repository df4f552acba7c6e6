"""The plots of a page of results, as SVG. Hovering over a mark gives its numbers."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple
from xml.etree.ElementTree import Element

from engine.editor.sharing.markup import tag
from engine.sim.playtest.estimates import Distribution, Rate, round_numbers
from engine.sim.tuning.results import Reading

_WIDTH, _HEIGHT = 640, 250
_LEFT, _RIGHT, _TOP, _BOTTOM = 64, 616, 12, 206
_BAR = 160
_MOST_LABELS = 9
_WIDEST_UNLABELLED_CELL = 36


class _Scale(NamedTuple):
    low: float
    high: float
    start: float
    end: float

    def at(self, value: float) -> float:
        share = (value - self.low) / (self.high - self.low) if self.high > self.low else 0.5
        return float(self.start + share * (self.end - self.start))

    def ticks(self, marks: Iterable[float] = (), spec: str = "g") -> dict[float, str]:
        inside = (
            mark for mark in marks or round_numbers(self.low, self.high) if self.low <= mark <= self.high
        )
        return {self.at(mark): format(mark, spec) for mark in inside}


def rate_bar(rate: Rate, wanted: tuple[float, float] | None) -> Element:
    """From 0% to 100%: the share, its interval, and the range that is wanted."""
    x = _Scale(0, 1, 5, _BAR - 5).at
    spans = [(rate.interval, 4, "band"), *([(wanted, 0, "wanted")] if wanted else [])]
    return _svg(
        str(rate),
        (_BAR, 18),
        tag("line", x1=x(0), x2=x(1), y1=9, y2=9, class_="rule"),
        *(
            tag("rect", x=x(low), width=x(high) - x(low), y=top, height=18 - 2 * top, class_=style)
            for (low, high), top, style in spans
        ),
        tag("circle", cx=x(rate.share), cy=9, r=4, class_="mark"),
    )


def histogram(measure: Distribution) -> Element:
    """The measure has at least one value."""
    bins = measure.bins
    tallest = max(len(each.seeds) for each in bins)
    x, y = _Scale(bins[0].low, bins[-1].high, _LEFT, _RIGHT), _Scale(0, tallest, _BOTTOM, _TOP)
    bars = (
        tag(
            "rect",
            tag("title", f"{low:.4g} to {high:.4g}: {len(seeds):,} runs"),
            x=x.at(low) + 1,
            width=max(x.at(high) - x.at(low) - 2, 1),
            y=y.at(len(seeds)),
            height=_BOTTOM - y.at(len(seeds)),
            class_="mark",
        )
        for low, high, seeds in bins
    )
    counts = y.ticks((0, tallest // 2, tallest), ",")
    return _plot(measure.measure, (measure.unit, "runs"), x.ticks(measure.ticks), counts, bars)


def curve(
    title: str,
    names: tuple[str, str],
    readings: Mapping[float, Reading],
    is_rate: bool,
    goal: float | None,
    answer: tuple[float, float] | None,
) -> Element:
    """`goal` is the rate that was solved for, and `answer` the values that could give it."""
    ends = [end for reading in readings.values() for end in reading.interval]
    levels = [0, 0.25, 0.5, 0.75, 1] if is_rate else round_numbers(min(ends), max(ends))
    x = _Scale(min(readings), max(readings), _LEFT, _RIGHT)
    y = _Scale(levels[0], levels[-1], _BOTTOM, _TOP)
    ordered = sorted(readings.items())

    def through(points: Iterable[tuple[float, float]]) -> str:
        return " ".join(f"{x.at(across):.1f},{y.at(up):.1f}" for across, up in points)

    rim = [(at, it.interval[0]) for at, it in ordered] + [(at, it.interval[1]) for at, it in ordered[::-1]]
    marks = [
        tag("polygon", points=through(rim), class_="band"),
        tag("polyline", points=through((at, it.value) for at, it in ordered), class_="curve"),
        *(
            tag(
                "circle",
                tag("title", f"{at:g}: {it.text}"),
                cx=x.at(at),
                cy=y.at(it.value),
                r=3.5,
                class_="mark",
            )
            for at, it in ordered
        ),
    ]
    if goal is not None:
        marks.append(tag("line", x1=_LEFT, x2=_RIGHT, y1=y.at(goal), y2=y.at(goal), class_="goal"))
    if answer:
        left, right = map(x.at, answer)
        marks.insert(
            0, tag("rect", x=left, width=right - left, y=_TOP, height=_BOTTOM - _TOP, class_="wanted")
        )
    return _plot(title, names, x.ticks(), y.ticks(levels, ".0%" if is_rate else "g"), marks)


def heat_map(
    title: str, names: tuple[str, str], readings: Mapping[tuple[float, float], Reading], is_rate: bool
) -> Element:
    """The stronger a cell's colour, the higher its value."""
    xs, ys = (
        {value: at for at, value in enumerate(sorted(set(axis)))} for axis in zip(*readings, strict=True)
    )
    width, height = (_RIGHT - _LEFT) / len(xs), (_BOTTOM - _TOP) / len(ys)
    values = [reading.value for reading in readings.values()]
    strength = _Scale(0 if is_rate else min(values), 1 if is_rate else max(values), 0.05, 0.7).at
    cells = []
    for (across, up), reading in readings.items():
        left, top = _LEFT + xs[across] * width, _BOTTOM - (ys[up] + 1) * height
        box = {
            "x": left,
            "y": top,
            "width": width * 0.99,
            "height": height * 0.97,
            "opacity": strength(reading.value),
        }
        cells.append(tag("rect", tag("title", f"{across:g}, {up:g}: {reading.text}"), **box, class_="mark"))
        if width > _WIDEST_UNLABELLED_CELL and height > _WIDEST_UNLABELLED_CELL / 3:
            text = format(reading.value, ".0%" if is_rate else ".3g")
            cells.append(_text(text, left + width / 2, top + height / 2 + 4, "middle"))
    x_ticks = {_LEFT + (xs[value] + 0.5) * width: f"{value:.4g}" for value in _few(list(xs))}
    y_ticks = {_BOTTOM - (ys[value] + 0.5) * height: f"{value:.4g}" for value in _few(list(ys))}
    return _plot(title, names, x_ticks, y_ticks, cells, has_rules=False)


def _few(values: Sequence[float]) -> Sequence[float]:
    return values[:: (len(values) - 1) // _MOST_LABELS + 1]


def _plot(
    title: str,
    names: tuple[str, str],
    x_ticks: Mapping[float, str],
    y_ticks: Mapping[float, str],
    marks: Iterable[Element],
    has_rules: bool = True,
) -> Element:
    upright = _text(names[1], -(_TOP + _BOTTOM) / 2, 12, "middle")
    upright.set("transform", "rotate(-90)")
    return _svg(
        title,
        (_WIDTH, _HEIGHT),
        *(tag("line", x1=_LEFT, x2=_RIGHT, y1=y, y2=y, class_="rule") for y in y_ticks if has_rules),
        *(_text(text, _LEFT - 6, y + 4, "end") for y, text in y_ticks.items()),
        *(_text(text, x, _BOTTOM + 17, "middle") for x, text in x_ticks.items()),
        _text(names[0], (_LEFT + _RIGHT) / 2, _HEIGHT - 6, "middle"),
        upright,
        *marks,
    )


def _text(text: str, x: float, y: float, anchor: str) -> Element:
    return tag("text", text, x=x, y=y, text_anchor=anchor)


def _svg(name: str, size: tuple[int, int], *parts: Element) -> Element:
    width, height = size
    return tag(
        "svg",
        *parts,
        width=width,
        height=height,
        viewBox=f"0 0 {width} {height}",
        role="img",
        aria_label=name,
    )
