"""Columns of times and angles from a CSV file, as loggers and spreadsheets write them."""

import csv
import math
import re
from array import array
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, islice
from pathlib import Path

import numpy as np

from skill2real_ros.core.driver import Array
from skill2real_ros.core.files import invalid_file, open_text

TITLE = "skill2real tracking format"
_MAX_BYTES = 100_000_000
_TIME = ("time", "t", "times", "timestamp", "stamp", "seconds")
_SIGNS = str.maketrans(",\u2212", ".-")
_DIGIT = re.compile(r"\d")
_NUMBER = re.compile(r"[-+.]*\d[-+.\deE ]*")
_BRACKETS = r"[(\[{](.*?)[)\]}]"
_Row = tuple[int, list[str]]  # its line's number, and its cells


def _spelt(factors: Mapping[str, float]) -> dict[str, float]:
    return {name: factor for names, factor in factors.items() for name in names.split()}


_SECONDS = _spelt(
    {
        "s sec secs second seconds": 1.0,
        "ms msec millis millisecond milliseconds": 1e-3,
        "us μs usec microsecond microseconds": 1e-6,
        "ns nsec nanosec nanosecond nanoseconds": 1e-9,
        "min minutes": 60.0,
    }
)
_RADIANS = _spelt(
    {"rad rads radian radians": 1.0, "mrad": 1e-3, "deg degs degree degrees": math.pi / 180}
)


def read_columns(path: Path, angles: Mapping[str, Sequence[str]], most_rows: int) -> Array:
    """Rows of a time in seconds and of angles in radians, each of which has several spellings."""
    rows = _rows(path)
    _, header = next(rows)
    wanted = [("time", _TIME, _SECONDS), *((name, own, _RADIANS) for name, own in angles.items())]
    found = [_column(path, header, *one) for one in wanted]
    columns, said = [column for column, _ in found], [{unit} for _, unit in found]
    count = 0
    for _, cells in rows:  # counted first, which is quick and keeps nothing
        if count or _DIGIT.search("".join(cells)):
            count += 1
        elif any(_unit(cell) in _SECONDS | _RADIANS for cell in cells):  # a row of units
            for units, column in zip(said, columns, strict=True):
                units.update(map(_unit, cells[column : column + 1]))
        if count > most_rows:
            raise invalid_file(path, f"has more than the limit of {most_rows:,} rows")
    factors = [_factor(path, w[0], units, w[2]) for w, units in zip(wanted, said, strict=True)]
    values = array("d")
    for number, cells in islice(_rows(path), 1, None):
        for column in columns if values or _DIGIT.search("".join(cells)) else ():
            cell = cells[column] if column < len(cells) else ""
            try:
                values.append(float(cell.translate(_SIGNS)))
            except ValueError:
                why = f"lacks a number for {header[column][:80]}, and has {cell[:80]!r}"
                raise invalid_file(path, f"line {number} {why}") from None
        if values and any(map(_NUMBER.fullmatch, cells[len(header) :])):
            raise invalid_file(path, f"line {number} has more values than there are headings")
    return np.reshape(values, (-1, len(columns))) * factors


def _rows(path: Path) -> Iterator[_Row]:
    """Those that are not empty, from the headings on."""
    with open_text(path, _MAX_BYTES) as file:
        lines = list(islice(file, 50))
        if lines and (version := re.match(rf"\W*{TITLE} (\d+)", lines[0])) and version[1] != "1":
            raise invalid_file(path, f"format {version[1]} is from a later release")
        first = next((n for n, line in enumerate(lines) if _is_header(line)), None)
        if first is None:
            raise invalid_file(path, "no row names a `time` column and the joints' columns")
        separator = max(",;\t|", key=lines[first].count)
        reader = csv.reader(chain(lines[first:], file), delimiter=separator, skipinitialspace=True)
        number = first + 1
        try:
            for cells in reader:
                # A note may run over several lines, but does not hold whole rows.
                if first + reader.line_num > number and any(
                    cell.count(separator) >= lines[first].count(separator) for cell in cells
                ):
                    raise csv.Error
                if any(map(str.strip, cells)):
                    yield number, cells
                number = first + reader.line_num + 1
        except csv.Error:
            raise invalid_file(path, f"line {number} opens a quote that is not closed") from None


def _is_header(line: str) -> bool:
    names = [_key(name) for name in re.split(r"[,;\t|]", line[:100_000])]
    return any(_suffix(n, _TIME, _SECONDS) is not None for n in names) and sum(map(bool, names)) > 2


def _key(name: str) -> str:
    """Without its case, its separators or what is in brackets."""
    return re.sub(rf"{_BRACKETS}|[\W_]", "", _folded(name[:200]))


def _folded(text: str) -> str:
    return re.sub("[°º]", "deg", text.casefold())


def _unit(text: str) -> str:
    return _folded(text).strip(" ()[]{}.").removeprefix("in ")


def _suffix(key: str, spellings: Sequence[str], units: Mapping[str, float]) -> str | None:
    """The unit that ends a heading such as time_ms, "" if none does, and None for another name."""
    if key in spellings:
        return ""
    rests = (key[len(own) :].removeprefix("in") for own in spellings if key.startswith(own))
    return next((rest for rest in rests if rest in units), None)


def _column(
    path: Path, header: list[str], name: str, spellings: Sequence[str], units: Mapping[str, float]
) -> tuple[int, str]:
    """Its index, and the unit in its heading. One with no suffix goes before one with."""
    keys = list(map(_key, spellings))
    suffixes = [_suffix(_key(heading), keys, units) for heading in header]
    found = [n for n, own in enumerate(suffixes) if own == ""]
    found = found or [n for n, own in enumerate(suffixes) if own]
    if len(found) != 1:
        raise invalid_file(path, f"{'several columns' if found else 'no column'} for {name}")
    bracketed = re.findall(_BRACKETS, header[found[0]][:200])
    return found[0], suffixes[found[0]] or (_unit(bracketed[-1]) if bracketed else "")


def _factor(path: Path, name: str, said: set[str], units: Mapping[str, float]) -> float:
    said = said - {"", *(_RADIANS if units is _SECONDS else ())}  # one unit put on every heading
    factors = {units.get(unit) for unit in said} or {1.0}
    if len(factors) > 1 or not (factor := factors.pop()):
        given, known = " and ".join(sorted(said)), "s" if units is _SECONDS else "rad"
        raise invalid_file(path, f"{name} is said to be in {given[:80]}; give it in {known}")
    return factor
