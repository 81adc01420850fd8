"""Redraw the tables and plots of docs/results.md, and the README's figures, from results/.

Only what stands between `<!-- drawn: NAME -->` and `<!-- end -->` is replaced.
"""

import argparse
import inspect
import re
import sys
from pathlib import Path

import stored
from drawings import headlines, running, senses, tasks, training, transferring  # noqa: F401
from drawings.markdown import BLOCKS, CAPTIONED, Drawing, block, build, caption, table
from drawings.plots import PLOTS
from stored import Result

PAGES = [stored.ROOT / "README.md", stored.ROOT / "docs/results.md"]
MARKERS = re.compile(r"(?s)<!-- drawn: (\w+) -->\n.*?<!-- end -->")


def read_by(drawing: Drawing) -> dict[str, Result]:
    results = {}
    for name in inspect.signature(drawing).parameters:
        if (result := stored.load(name)) is None:
            sys.exit(f"{name} has no stored result: python benchmarks/run.py {name}")
        results[name] = result
    return results


@block
def builds() -> str:
    counts: dict[tuple[str, ...], int] = {}
    for path in sorted(stored.RESULTS.glob("*.json")):
        if stamp := (stored.load(path.stem) or {}).get("measured"):
            facts = (
                stamp.get("mujoco", "3.3.7"),
                stamp.get("hardware", "AMD EPYCs or a Xeon, 2 cores"),
            )
            key = build(stamp["host"]), *facts
            counts[key] = counts.get(key, 0) + 1
    rows = sorted(((*key, count) for key, count in counts.items()), reverse=True)
    return table(("measured on", "MuJoCo", "hardware", "benchmarks"), rows)


def _filled(markers: re.Match[str]) -> str:
    if (name := markers[1]) not in BLOCKS:
        sys.exit(f"nothing draws {name!r}; there are {', '.join(BLOCKS)}")
    results = read_by(BLOCKS[name])
    text = BLOCKS[name](**results) + (f"\n\n{caption(results)}" if name in CAPTIONED else "")
    return f"<!-- drawn: {name} -->\n{text}\n\n<!-- end -->"


def drawn() -> dict[Path, str]:
    """Each file, as it should be."""
    files = {page: MARKERS.sub(_filled, page.read_text()) for page in PAGES}
    images = stored.ROOT / "docs/images"
    return files | {images / f"{name}.svg": plot(**read_by(plot)) for name, plot in PLOTS.items()}


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    for path, text in drawn().items():
        if not path.exists() or path.read_text() != text:
            path.write_text(text)
            print(f"Redrew {path.relative_to(stored.ROOT)}. Check the words around the figures.")


if __name__ == "__main__":
    main()
