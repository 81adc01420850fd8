"""Sentences that crowd workers wrote for ALFRED and CALVIN: are they read with the right structure?

There is no scene, so only the likeliest reading counts. The even lines of each file are for
working on, and the odd ones for reporting.

ALFRED's columns say what the task was, in words that the writer may not have used. A reading is
right if it moves the right number to some destination, and each column's word that the sentence
has lies in the phrase of that role (the place's may instead say where the thing comes from). A row
is set aside if it has no preposition of place, or is about two things and has neither a plural nor
a word for more than one. CALVIN's rows must give the task's act, colour and
direction. Those about lights are set aside if they say neither "on" nor "off".
"""

import argparse
import csv
import importlib
import re
import sys
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from common import SMOKE, save

from skill2real_ros.brain.language.english import singulars, stem
from skill2real_ros.brain.language.lexicon import Lexicon
from skill2real_ros.brain.language.meaning import Clause, Phrase
from skill2real_ros.brain.language.reader import Reader
from skill2real_ros.brain.repertoire import Repertoire
from skill2real_ros.core.errors import Skill2RealError
from skill2real_ros.memory.store import load_memory
from skill2real_ros.skill.brain import knowledge_of

TAKES = ("take", "get", "remove")
MANY = r"\b(two|2|both|pair|couple|another|second|other|and|\w+[^s\W]s)\b"


def words_of(phrase: Phrase | None, relations: tuple[str, ...] | None) -> set[str]:
    """With those of the phrases within it, by these relations or by any."""
    if not phrase:
        return set()
    links = [link for link in phrase.links if relations is None or link.relation in relations]
    inner = [*phrase.members, phrase.whole, *(mark for link in links for mark in link.marks)]
    own = {stem(word) for name in phrase.words for word in name.split()}
    return own.union(*(words_of(other, relations) for other in inner))


def moves(clauses: list[Clause]) -> Iterator[tuple[Phrase, Clause]]:
    """Each with what its pronoun stands for."""
    last = None
    for clause in clauses:
        thing = clause.thing if clause.thing and not clause.thing.pronoun else last
        if clause.act not in ("open", "shut") or not last:
            last = thing
        if thing and clause.to and clause.to.marks and clause.act != "unable":
            yield thing, clause


def count_of(phrase: Phrase) -> int:
    if phrase.members:
        return sum(map(count_of, phrase.members))
    return phrase.number or (2 if phrase.words and singulars(phrase.words[-1]) else 1)


def alfred(row: dict[str, str], clauses: list[Clause]) -> bool | None:
    text = row["text"].lower()
    if row["count"] == "2" and not re.search(MANY, text):
        return None
    if not re.search(
        r".\b(in|on|to|into|onto|inside|under|underneath|beneath|below|atop|at|by|near"
        r"|behind|beside|over)\b",
        text,
    ):
        return None
    if not (made := list(moves(clauses))):
        return False
    said = set(map(stem, re.findall(r"[a-z]+", text)))
    thing, carrier, place = (
        set(map(stem, row[key].split())) - {"top"} for key in ("thing", "carried_in", "place")
    )
    inside = ("with", "in", "on", "top") if carrier else ("with",)
    moved = set().union(*(words_of(own, inside) for own, _ in made))
    moved |= set().union(*(words_of(c.thing, inside) for c in clauses if c.act in TAKES))
    ends = [set().union(*(words_of(mark, None) for mark in c.to.marks)) for _, c in made if c.to]
    if made[-1][1].to and made[-1][1].to.marks[0].pronoun:
        ends[-1] |= set().union(*(words_of(c.thing, None) for c in clauses if c.act == "open"))
    sources = [mark for clause in clauses if clause.source for mark in clause.source.marks]
    sources += [clause.thing for clause in clauses if clause.act in TAKES and clause.thing]
    place -= set().union(*(words_of(own, None) for own in sources)) - ends[-1]
    roles = [(thing, moved), (carrier, moved.union(*ends)), (place - thing, ends[-1])]
    if any(label & said and not label & words for label, words in roles):
        return False
    if row["count"] == "2":
        return sum(count_of(own) for own, _ in made) >= 2
    return bool(carrier) or all(own.number <= 1 for own, _ in made)


def calvin(row: dict[str, str], clauses: list[Clause]) -> bool | None:
    verb, *rest = row["task"].split("_")
    acts = {clause.act for clause in clauses}
    ways = {clause.to.relation for clause in clauses if clause.to}
    things = set().union(*(words_of(clause.thing, ()) for clause in clauses))
    things |= {w for c in clauses if c.act == "find" for w in words_of(c.thing, None)}
    colors = {stem(word) for word in rest if word in ("red", "blue", "pink")}
    if verb == "turn":
        if not re.search(r"\b(on|off)\b", row["text"]):
            return None
        return ("running" if rest[0] == "on" else "stopped") in acts
    if verb in ("open", "close"):
        return bool(acts & {verb.replace("close", "shut"), "move"})
    if rest[-1] in ("left", "right"):
        return (
            ("turned" if verb == "rotate" else "move") in acts
            and ways == {rest[-1]}
            and colors <= things
        )
    if verb == "lift":
        return bool(acts & set(TAKES)) and not ways and colors <= things
    if verb == "unstack":
        return bool(acts & set(TAKES))
    return "stack" in acts or bool(ways & {"in", "on", "top", "to"})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="Of alfred_goals, alfred_steps and calvin.tsv")
    parser.add_argument(
        "--memory", type=Path, default=Path(__file__).parents[1] / "memories/default"
    )
    parser.add_argument("--work", action="store_true", help="Take the even lines, and list misses")
    arguments = parser.parse_args()
    sys.path.insert(0, str(arguments.memory.parent))
    known = knowledge_of(importlib.import_module(f"{arguments.memory.name}.brain.run_task"))
    reader = Reader(Lexicon(Repertoire(known, []).words))
    results = {}
    for path in sorted(arguments.folder.glob("*.tsv")):
        rows = csv.DictReader(path.read_text().splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE)
        counts: Counter[str] = Counter()
        times = []
        for row in list(rows)[:40:2] if SMOKE else list(rows)[not arguments.work :: 2]:
            start = time.process_time()
            try:
                sentences, trouble = reader.read(row["text"]).sentences, ""
            except Skill2RealError as error:
                sentences, trouble = [], error.message
            times.append(1000 * (time.process_time() - start))
            clauses = [step.readings[0][1] for sentence in sentences for step in sentence[0]]
            is_right = (calvin if "task" in row else alfred)(row, clauses)
            verdict = (
                "set aside"
                if is_right is None
                else "right"
                if is_right
                else "unread"
                if trouble
                else "misread"
            )
            counts[verdict] += 1
            if arguments.work and is_right is False:
                gist = [
                    (c.act, c.thing and c.thing.text, c.to and [m.text for m in c.to.marks])
                    for c in clauses
                ]
                print(" | ".join(row.values()), "=>", trouble[21:-28] or gist)
        median, p99 = np.percentile(times, [50, 99]).round(1).tolist()
        results[path.stem] = {**counts, "median_ms": median, "p99_ms": p99}
        print(path.name, results[path.stem])
    if not arguments.work:
        save("crowd_sentences", {"memory_sha256": load_memory(arguments.memory).sha256} | results)


if __name__ == "__main__":
    main()
