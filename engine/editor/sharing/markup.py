"""HTML and SVG as element trees, so that whatever a user has named is written as text."""

from xml.etree.ElementTree import Element, tostring

from engine.ogt.outputs import OutputKind

PAGE = OutputKind(
    "a page of results", rb'<!DOCTYPE html>.{0,200}name="generator" content="Playbench"', is_only_ours=True
)

_POLICY = "default-src 'none'; style-src 'unsafe-inline'"
_STYLE = """
:root { color-scheme: light dark; --text: #1d2129; --dim: #5d6573; --line: #d5d9e0; --page: #fff;
  --accent: #2767c9; --good: #1a7f3c; --bad: #c5302b; --warn: #955f00 }
@media (prefers-color-scheme: dark) { :root { --text: #e3e6eb; --dim: #9aa2b0; --line: #3a404b;
  --page: #1b1e24; --accent: #69a3f7; --good: #5fc681; --bad: #f47a74; --warn: #e6b450 } }
body { font: 15px/1.45 system-ui, sans-serif; color: var(--text); background: var(--page);
  max-width: 60rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere }
h2 { font-size: 1.2rem; margin: 2rem 0 .6rem } h3 { font-size: 1rem; margin: 1.6rem 0 .3rem }
table { border-collapse: collapse; width: 100% } th { color: var(--dim); font-weight: 500 }
th, td { text-align: left; vertical-align: top; padding: .35rem .6rem .35rem 0;
  border-bottom: 1px solid var(--line) }
th, .line { white-space: nowrap }
ul { margin: .2rem 0; padding-left: 1.2rem } summary, .dim { color: var(--dim) }
.good { color: var(--good) } .bad { color: var(--bad) } .warn { color: var(--warn) }
svg { max-width: 100%; height: auto; font-size: 12px } td svg { max-width: none }
text { fill: var(--text); pointer-events: none }
.rule { stroke: var(--line) } .mark { fill: var(--accent) } .band { fill: var(--accent); opacity: .22 }
.curve { fill: none; stroke: var(--accent); stroke-width: 2 } .wanted { fill: var(--good); opacity: .25 }
.goal { stroke: var(--good); stroke-dasharray: 5 4; stroke-width: 1.5 }
"""


def tag(name: str, /, *children: Element | str, **attributes: object) -> Element:
    """In an attribute's name, `_` stands for `-`, and a last one is dropped."""
    element = Element(name)
    for key, value in attributes.items():
        written = f"{value:.6g}" if isinstance(value, float) else str(value)
        element.set(key.rstrip("_").replace("_", "-"), written)
    for part in children:
        if not isinstance(part, str):
            element.append(part)
        elif len(element):
            element[-1].tail = (element[-1].tail or "") + part
        else:
            element.text = (element.text or "") + part
    return element


def page(title: str, *content: Element) -> bytes:
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", name="generator", content="Playbench"),
        tag("meta", http_equiv="Content-Security-Policy", content=_POLICY),
        tag("meta", name="viewport", content="width=device-width"),
        tag("title", title),
        tag("style", _STYLE),
    )
    whole = tag("html", head, tag("body", tag("h1", title), *content), lang="en")
    return f"<!DOCTYPE html>\n{tostring(whole, 'unicode', method='html')}\n".encode(errors="replace")
