"""Draws the main figures as an SVG, with colours that suit a light and a dark page."""

from collections.abc import Iterator
from html import escape

from . import results as r
from .results import Results, number

PANELS = [
    ("plain", r.CPU, "Plain text"),
    ("json", r.CPU, "Small JSON"),
    ("html", r.CPU, "4 KB of HTML"),
    ("spring", r.CPU, "Spring Boot JSON"),
    ("static", r.CPU, "10 KB static file"),
    ("blocking", r.QUICK_P99, "Beside 150 blocking requests"),
    ("start-small", r.RESTART, "A servlet with 15 MB of jars"),
    ("start-spring", r.RESTART, "Spring Boot"),
    ("redeploy", r.REDEPLOY, "New classes, the same jars"),
    ("idle-1", r.RESIDENT, "One idle app"),
    ("idle-50", r.RESIDENT, "50 idle apps"),
    ("connections", r.RESIDENT, "10,000 idle connections"),
]
NAMES = {"cattery-log": "With its log", "tomcat-cds": "Tomcat, CDS", "nginx": "nginx"}
COLUMNS, PANEL_WIDTH, LABEL_WIDTH, BAR_WIDTH, LINE, HEADING, MARGIN = 3, 290, 84, 140, 20, 44, 16
# An image cannot know the page's colour, so it brings a background of its own.
STYLE = """
svg { --page: #fff; --ink: #1f2328; --dim: #59636e; --ours: #d9600f; --peer: #a9b2bc }
@media (prefers-color-scheme: dark) {
  svg { --page: #0d1117; --ink: #e6edf3; --dim: #9198a1; --ours: #f0883e; --peer: #59636e }
}
text { font: 12px system-ui, sans-serif; fill: var(--ink) }
.title { font-size: 14px; font-weight: 600 }
.dim { fill: var(--dim) } .page { fill: var(--page) }
.ours { fill: var(--ours) } .peer { fill: var(--peer) }
"""


def draw(results: Results) -> str:
    panels = [
        (title, figure, medians)
        for table, figure, title in PANELS
        if (medians := results.medians(table, figure))
    ]
    shapes: list[str] = []
    top = MARGIN
    for first in range(0, len(panels), COLUMNS):
        row = panels[first : first + COLUMNS]
        for column, panel in enumerate(row):
            shapes += _panel(MARGIN + column * PANEL_WIDTH, top, *panel)
        top += HEADING + LINE * max(len(medians) for _, _, medians in row) + MARGIN
    for line in ("Shorter is better.", *results.conditions):
        shapes.append(_text(MARGIN, top + 12, line, "dim"))
        top += 16
    width, height = 2 * MARGIN + COLUMNS * PANEL_WIDTH, top + MARGIN
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
            f'viewBox="0 0 {width} {height}" role="img">',
            "<title>Cattery and its peers: cost per request, start-up and memory</title>",
            f"<style>{STYLE}</style>",
            f'<rect class="page" width="{width}" height="{height}" rx="6"/>',
            *shapes,
            "</svg>\n",
        ]
    )


def _panel(x: int, y: int, title: str, figure: str, medians: dict[str, float]) -> Iterator[str]:
    yield _text(x, y + 14, title, "title")
    yield _text(x, y + 32, figure, "dim")
    for line, (server, median) in enumerate(medians.items()):
        top = y + HEADING + line * LINE
        length = max(1, round(BAR_WIDTH * median / max(medians.values())))
        kind = "ours" if server.startswith("cattery") else "peer"
        left = x + LABEL_WIDTH
        yield _text(x, top + 11, NAMES.get(server, server.capitalize()))
        yield f'<rect class="{kind}" x="{left}" y="{top}" width="{length}" height="14" rx="2"/>'
        yield _text(left + length + 5, top + 11, number(median))


def _text(x: int, y: int, text: str, kind: str = "") -> str:
    attribute = f' class="{kind}"' if kind else ""
    return f'<text{attribute} x="{x}" y="{y}">{escape(text)}</text>'
