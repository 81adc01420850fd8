import re

from skill2real_ros.skill import not_understood, robot

from .read_instruction import COLORS, RELATION, SIDES, tidied
from .taught import ALL, COUNTS, LOGIC, PACKAGING, PARTS, PIECES, REST, logic_in, taught_plural
from .tell_apart import SIZES

TIE = "\u203f"  # a letter to the grammar, and a space to the robot


def keep_names(instruction: str) -> str:
    """Ties together the words of each taught name that the grammar would take apart."""
    text = instruction.lower()
    names = [re.findall(r"[^\W_]+", name.lower()) for name in robot.names()]
    said = [words for words in names if len(words) > 1 and all(word in text for word in words)]
    for words in sorted(said, key=len, reverse=True):
        pattern = r"\b" + r"(?:[^\w,;]|_|,(?=\d))+".join(words) + r"(?=(?:e?s)?\b)"
        match = re.search(pattern, text)
        if match and is_fragile(match.group(0)):
            text = re.sub(pattern, TIE.join(words), text)
    return text


def is_fragile(name: str) -> bool:
    grammar = f"{RELATION}|{LOGIC}|{ALL}|{'|'.join(COUNTS)}|and|an?|of|to|from|first|other|rest"
    has_grammar = re.search(f"\\b(?:{grammar}|second|another|between|nearest)\\b", name) is not None
    return has_grammar or tidied(name) != " ".join(re.findall(r"[^\W_]+", name))


def require_known(phrase: str) -> None:
    """Raises at a word that is in no name and has no use, without finding any thing."""
    parts = [part.name for thing in robot.objects() for part in robot.parts(thing.region)]
    known = re.findall(r"[^\W_]+", " ".join(robot.names() + parts).lower())
    known += re.findall("[a-z]+", f"{RELATION} {COLORS} {REST} {PIECES}")
    known += [*COUNTS, *PACKAGING, *PARTS]
    known += "and from out it them there upper lower another second between".split()
    known += "away close closest nearest farthest furthest".split()
    for word in phrase.replace("&", " ").split():
        is_known = word in known or re.sub("s$", "", word) in known
        if not is_known and not re.fullmatch(f"{SIZES}|{SIDES}(?:most)?", word):
            if logic_in(f" {word}"):
                not_understood(f"cannot act on the word '{word}' in '{phrase}'")
            if taught_plural(word) is None:
                robot.locate(word)  # which says what is known
