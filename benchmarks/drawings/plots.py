"""The plots, as SVG that is the same on every computer."""

from collections.abc import Iterator
from html import escape

from stored import Result

from drawings.markdown import Drawing, interval, marked, parts, total
from drawings.training import CONDITIONS, condition_of

WIDTH = 720
COLORS = dict(zip(CONDITIONS.values(), ("#0b62a4", "#c75b00", "#2b8a3e"), strict=True))
INK, GRID = "#0b62a4", "#ddd"


def _svg(height: int, shapes: list[str]) -> str:
    frame = f'width="{WIDTH}" height="{height}"'
    style = 'font-family="sans-serif" font-size="13"'
    start = f'<svg xmlns="http://www.w3.org/2000/svg" {frame} {style}>'
    return "\n".join([start, f'<rect {frame} fill="white"/>', *shapes, "</svg>\n"])


def _text(x: float, y: float, words: str, anchor: str = "middle", color: str = "#222") -> str:
    place = f'x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}"'
    return f'<text {place} fill="{color}">{escape(words)}</text>'


def _line(color: str, width: int, *points: tuple[float, float]) -> str:
    path = " ".join(f"{x:.0f},{y:.0f}" for x, y in points)
    return f'<polyline points="{path}" fill="none" stroke="{color}" stroke-width="{width}"/>'


def _dot(x: float, y: float, color: str) -> str:
    return f'<circle cx="{x:.0f}" cy="{y:.0f}" r="4" fill="{color}"/>'


def success(
    pro_long: Result,
    libero_90: Result,
    practice: Result,
    robustness: Result,
    robosuite_seven: Result,
    tabletop_twin: Result,
    shop_kits: Result,
    shop_calvin: Result,
) -> str:
    rows = {
        "LIBERO-Pro Long, unseen": pro_long,
        "LIBERO-90, seen": libero_90,
        "LIBERO-90, randomised": robustness | robustness["shipped"],
        "Practice tasks": practice,
        "robosuite, seen": robosuite_seven,
        "Own parts, on the twin": tabletop_twin | total(parts(tabletop_twin).values()),
        "Kits": shop_kits,
        "CALVIN's sentences": shop_calvin,
    }
    left, span, bottom = 200, 400, 26 * len(rows) + 14
    shapes = []
    for percent in range(0, 101, 25):
        x = left + span * percent / 100
        shapes += [_line(GRID, 1, (x, 8), (x, bottom)), _text(x, bottom + 16, f"{percent}%")]
    for number, (label, own) in enumerate(rows.items()):
        y, x = 24 + 26 * number, left + span * own["successes"] / own["episodes"]
        shapes += [
            _text(left - 12, y + 4, marked(label, own), "end"),
            _line(INK, 2, *((left + span * end, y) for end in interval(own))),
            _dot(x, y, INK),
            _text(left + span + 16, y + 4, f"{own['successes']} of {own['episodes']}", "start"),
        ]
    return _svg(bottom + 26, shapes)


def _curves(left: int, title: str, key: str, runs: list[tuple[str, Result]]) -> Iterator[str]:
    most = max(point[key] for _, run in runs for point in run["curve"])
    yield _text(left + 140, 18, title)
    for percent in (0, 50, 100):
        y = 210 - 1.8 * percent
        yield _line(GRID, 1, (left, y), (left + 280, y))
        yield _text(left - 6, y + 4, f"{percent}%", "end")
    for x, words in ((0, "0"), (140, "episodes spent"), (280, str(most))):
        yield _text(left + x, 228, words)
    for condition, run in runs:
        points = [
            (left + 280 * own[key] / most, 210 - 180 * own["successes"] / own["episodes"])
            for own in run["curve"]
            if "episodes" in own
        ]
        yield _line(COLORS[condition], 2, *points)
        yield from (_dot(*point, COLORS[condition]) for point in points)


def curves(learning: Result, outside_proposer: Result) -> str:
    tuned = [(CONDITIONS[name.rpartition("-")[0]], run) for name, run in learning["runs"].items()]
    taught = [(condition_of(run), run) for run in outside_proposer["runs"].values()]
    shapes = [
        *_curves(50, marked("Search, from the starter", learning), "training_episodes", tuned),
        *_curves(
            410,
            marked("A language model, from nothing", outside_proposer),
            "episodes_spent",
            taught,
        ),
        *(_text(250 + 110 * n, 254, name, color=COLORS[name]) for n, name in enumerate(COLORS)),
    ]
    return _svg(266, shapes)


PLOTS: dict[str, Drawing] = {"success": success, "curves": curves}
