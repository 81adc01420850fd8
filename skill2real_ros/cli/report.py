"""`report`: recorded runs as one HTML page."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from skill2real_ros.cli import options
from skill2real_ros.cli.output import reporting
from skill2real_ros.core.checks import invalid
from skill2real_ros.core.outputs import require_file, write_file


def report(
    runs: Annotated[
        list[str], Argument(help="Folders from `train --out` or `eval --out`, or memories")
    ],
    out: Annotated[Path, Option(help="The page to write")] = Path("report.html"),
    as_json: options.Json = False,
) -> None:
    """Write one self-contained page with the learning curve, results, decisions and videos."""
    with reporting(as_json) as output:
        from skill2real_ros.reporting.page import is_report, render
        from skill2real_ros.reporting.sources import read_source

        if out.is_dir() or out.suffix.lower() not in (".html", ".htm"):
            raise invalid(f"--out names the page itself, such as report.html, and not {out}")
        out = require_file(out, is_report)
        sources = {source.path: source for source in map(read_source, runs)}
        page = render(list(sources.values()))
        content = page.html.encode(errors="replace")
        write_file(out, content, is_report)
        output.result = {
            "report": str(out.resolve()),
            "bytes": len(content),
            "left_out": page.left_out,
        }
        for what in page.left_out:
            output.say(f"left out of {what}")
        output.say(out.resolve())
