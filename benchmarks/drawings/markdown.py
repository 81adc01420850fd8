"""Tables, rates and the caption that says what a result was measured on."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import stored
from stored import Result

from skill2real_ros import __version__
from skill2real_ros.evaluation.statistics import exact_interval, in_words

RATE = ("successes", "interval", "false claims")
Drawing = Callable[..., str]
BLOCKS: dict[str, Drawing] = {}
CAPTIONED: set[str] = set()


def block(function: Drawing) -> Drawing:
    """It fills the markers that have its name."""
    BLOCKS[function.__name__] = function
    return function


def captioned(function: Drawing) -> Drawing:
    CAPTIONED.add(function.__name__)
    return block(function)


def table(head: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [f"| {' | '.join(map(str, row))} |" for row in (head, *rows)]
    return "\n".join([lines[0], "|---" * len(head) + "|", *lines[1:]])


def share(part: int, whole: int) -> str:
    is_plain = whole < 10 or part in (0, whole)
    percent = "" if is_plain else f" ({part / whole:.{int(whole > 100)}%})"
    return f"{part:,} of {whole:,}{percent}"


def binomial(part: int, whole: int) -> list[str]:
    return [share(part, whole), in_words(exact_interval(part, whole)) if whole else ""]


def interval(result: Result) -> list[float]:
    """Never inside the exact one, as those of early results can be."""
    low, high = exact_interval(result["successes"], result["episodes"])
    own = result.get("interval", (low, high))
    return [min(low, own[0]), max(high, own[1])]


def rate(result: Result) -> list[object]:
    count = share(result["successes"], result["episodes"])
    return [count, in_words(interval(result)), result.get("false_claims", "not counted")]


def total(results: Iterable[Result]) -> Result:
    rows = list(results)
    return {key: sum(own[key] for own in rows) for key in ("episodes", "successes", "false_claims")}


def causes(result: Result, most: int = 3) -> str:
    ranked = sorted(result["causes"].items(), key=lambda item: -item[1])
    return ", ".join(f"`{cause}` {count}" for cause, count in ranked[:most])


def parts(result: Result) -> dict[str, Any]:
    """Without its stamp."""
    return {key: own for key, own in result.items() if key != "measured"}


def is_earlier(result: Result) -> bool:
    """The code's hash is left out, or every commit would outdate the pages."""
    stamp = result["measured"]
    is_this_release = stamp["host"].startswith(f"{__version__}+")
    return not is_this_release or stamp["memories"] != stored.memories()


def marked(label: str, result: Result) -> str:
    return label + " †" * is_earlier(result)


def build(host: str) -> str:
    if "+" in host:
        return f"build `{host}`"
    return f"release {host}" if host[0].isdigit() else f"a build from {host}"


def caption(results: dict[str, Result]) -> str:
    groups: dict[str, list[str]] = defaultdict(list)
    for name, result in results.items():
        rows = result["rows"].values() if "rows" in result else [result]
        for row in rows:
            words = marked(build(row["measured"]["host"]), row)
            words += _memories(row if len(set(_hashes(result))) <= 2 else result)
            if f"`{name}`" not in groups[words]:
                groups[words].append(f"`{name}`")
    told = [f"{', '.join(names)}: {words}." for words, names in groups.items()]
    return f"<sub>{' '.join(told)}</sub>"


def _memories(result: Result) -> str:
    names = {own: f"`{name}` " for name, own in stored.memories().items()}
    hashes = list(dict.fromkeys(_hashes(result)))
    if len(hashes) > 1:
        return ", with the memories that the stored result lists"
    return "".join(f", memory {names.get(own, '')}`{own[:8]}`" for own in hashes)


def _hashes(value: Any) -> Iterator[str]:
    if isinstance(value, dict) and "memory_sha256" in value:
        yield value["memory_sha256"]
    elif isinstance(value, dict | list):
        for own in value.values() if isinstance(value, dict) else value:
            yield from _hashes(own)
