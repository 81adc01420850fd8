"""Runs a build step: `launcher.py CACHE COMMAND...`. What a rosidl generator writes is unchanged.

Left alone, each of six generators parses every interface again, and reads its templates again
for every message. That is most of the build's time.
"""

import hashlib
import os
import pickle
import runpy
import sys
from pathlib import Path
from typing import Any


def parse_interfaces_once(cache: Path) -> None:
    from rosidl_parser import parser

    parse = parser.parse_idl_string

    def cached(text: str, png_file: str | None = None) -> Any:
        file = cache / hashlib.sha256(text.encode()).hexdigest()
        if not file.exists():
            partial = file.with_suffix(f".{os.getpid()}")
            partial.write_bytes(pickle.dumps(parse(text, png_file)))
            partial.replace(file)
        return pickle.loads(file.read_bytes())

    cache.mkdir(exist_ok=True)
    parser.parse_idl_string = cached


def scan_templates_once() -> None:
    import em

    if not em.__version__.startswith("4.2."):  # this leans on its scanner
        return
    scanned: dict[str, list[Any]] = {}

    def expand(self: Any, text: str, locals: dict[str, Any] | None = None) -> None:
        if text not in scanned:
            scanner = em.Scanner(self.config, self.getContext(), self.currents, text)
            scanned[text] = list(iter(scanner.one, None))
        self.runSeveral(scanned[text], locals)

    em.Interpreter.string = expand


if __name__ == "__main__":
    cache, *command = sys.argv[1:]
    if "--generator-arguments-file" not in command:
        os.execvp(command[0], command)
    parse_interfaces_once(Path(cache))
    scan_templates_once()
    sys.argv = command[1:]
    runpy.run_path(sys.argv[0], run_name="__main__")
