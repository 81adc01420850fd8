"""A memory and a run of it, in words for a language model."""

import inspect
import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache

from skill2real_ros.brain import knowledge, terms, words
from skill2real_ros.config.models import Recall
from skill2real_ros.core import protocol, types
from skill2real_ros.executor.bridge import HOST_STUBS
from skill2real_ros.executor.program import Program, assemble
from skill2real_ros.executor.trace import Step
from skill2real_ros.llm.prompt import fenced
from skill2real_ros.memory.entry import LAYERS, Entry
from skill2real_ros.memory.memory import Memory
from skill2real_ros.memory.module import module_of

STAGE_ENTRY = "next_stage"  # the function that a model writes
_READ = 8  # entries of each layer that are shown in full
_MAX_STEPS = 60
_TAKES_A_REGION = ("measure", "opening", "grasps")


@dataclass(frozen=True)
class Recollection:
    text: str
    usable: Memory  # the entries that a program may call


def recall(memory: Memory, instruction: str, what: Recall = "all") -> Recollection:
    """The entries that bear most on an instruction in full, and the others by signature."""
    program = assemble(memory)
    layers = [layer for layer in LAYERS if what in (layer, "all", "text")]
    allowed = [entry for entry in memory.entries.values() if entry.layer in layers]
    usable = [] if what == "text" else _self_sufficient(allowed, program)
    ranked, parts = _by_relevance(allowed, instruction), []
    for layer in layers:
        entries = [entry for entry in ranked if entry.layer == layer]
        for entry in entries[:_READ]:
            note = "" if entry in usable else " (to read; it cannot be called)"
            parts += [
                f"## {layer}/{entry.name}{note}",
                fenced(memory.files[entry.card_path], "yaml"),
            ]
            parts += [fenced(entry.code)] * (what != "text")
        if others := [program.signature(e.name) for e in entries[_READ:] if e in usable]:
            parts += [f"## More of the {layer}", fenced("\n".join(others))]
    paths = [path for entry in usable for path in (entry.code_path, entry.card_path)]
    text = "\n\n".join(parts) or "It is empty."
    return Recollection(text, Memory({path: memory.files[path] for path in paths}))


def all_files(memory: Memory) -> str:
    shown = [
        f"## {path}\n\n{fenced(text, 'python' if path.endswith('.py') else 'yaml')}"
        for path, text in sorted(memory.files.items())
    ]
    return "\n\n".join(shown) or "It is empty."


@cache
def api_reference() -> str:
    """The API's classes as they are written, since their comments give units and meanings."""
    classes = [
        inspect.getsource(kind)
        for module in (types, protocol, terms, words, knowledge)
        for kind in vars(module).values()
        if isinstance(kind, type) and kind.__module__ == module.__name__
    ]
    return fenced("\n".join(classes) + HOST_STUBS)


def call_trace(steps: Sequence[Step]) -> str:
    lines = [
        str(replace(step, arguments=re.sub(r"^\d+", "region", step.arguments)))
        if step.call in _TAKES_A_REGION
        else str(step)
        for step in steps
    ]
    if (extra := len(lines) - _MAX_STEPS) > 0:
        lines[_MAX_STEPS // 2 : -_MAX_STEPS // 2] = [f"({extra} more calls)"]
    return timeless("\n".join(lines)) or "(no calls)"


def timeless(text: str) -> str:
    """Without clock readings and region handles, which depend on what a process did before."""
    return re.sub(r"\b(region|time)(['\"]?[=:]? ?)\d[\d.]*", r"\1\2_", text)


def _by_relevance(entries: Sequence[Entry], instruction: str) -> list[Entry]:
    """By the words shared with the instruction. The rarer a word among the entries, the better."""
    words = {
        e.name: _stems(f"{e.name} {e.card.rule} {e.card.applies_when} {e.card.refuted_by}")
        for e in entries
    }

    def score(entry: Entry) -> float:
        shared = sorted(words[entry.name] & _stems(instruction))
        counts = (sum(word in other for other in words.values()) for word in shared)
        return sum(math.log((1 + len(entries)) / count) for count in counts)

    return sorted(entries, key=lambda entry: (-score(entry), entry.name))


def _stems(text: str) -> set[str]:
    words = set(re.findall("[a-z]+", text.lower())) - {"the", "a", "an", "and", "it", "of", "to"}
    return {re.sub("(?<=...)(ing|ed|es|s|e)$", "", word) for word in words}


def _self_sufficient(entries: Iterable[Entry], program: Program) -> list[Entry]:
    """Those that need no entry but each other, and leave the stage its name."""
    kept = {entry.name: entry for entry in entries if entry.name != STAGE_ENTRY}
    linked = {each.entry.name: module_of(each.entry) for each in program.definitions.values()}
    names = {module.name: name for name, module in linked.items()}
    needs = {
        name: {names[i.symbol.module] for i in linked[name].imports if i.symbol.module in names}
        for name in kept
    }
    while lacking := [name for name in kept if not needs[name] <= kept.keys()]:
        del kept[lacking[0]]
    return list(kept.values())
