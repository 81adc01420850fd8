"""Text as sentences of plain words, without its slips and courtesies."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

from skill2real_ros.brain.language import courtesy, english
from skill2real_ros.brain.language.lexicon import Forms, Lexicon
from skill2real_ros.brain.language.spelling import corrected
from skill2real_ros.core.names import plain

_LETTER = r"(?:[^\W_]|[^\x00-\x7f\s\u2000-\u2bff°\U0001f000-\U0001faff\ufe0f\ufeff])"
_TOKEN = re.compile(
    rf"\d*\.\d+(?!\.\d)|\d+/\d+|{_LETTER}+(?:'{_LETTER}+)*|[-=]>|\.\.\.|--|(?<!\S)-(?=[\s\d])"
    r"|[,.:;?!()&+=#\n→°…—\u2013]"
)
_STEP = re.compile(
    r"(?:^|(?<=[\s:]))(?:step\s*(\d\d?|one|two|three|four|five)\s*[.:),-]?|\(?(\d\d?)[.):])(?=\s)"
)
_BULLET = re.compile(r"^[ \t]*[-*•]\s+", re.MULTILINE)
_UNIT = re.compile(rf"(?<![^\W_])(\d+)({'|'.join([*english.LENGTHS, *english.ANGLES])})\b")
_BY = re.compile(  # as in "3 x 4", but not "2 x 10 mm sockets"
    rf"(?<=\d)( ?)[x\u00d7]\1(?=\d+(?![\d.]* ?(?:{'|'.join(english.LENGTHS)})\b)(?:x|\b))"
)
_COURTESIES = Forms((form, None) for form in courtesy.COURTESIES)
_CLOSED = {
    *english.RESERVED, *english.NUMBERS, *english.ORDINALS, *english.LENGTHS, *english.ANGLES,
    *(word for form in courtesy.COURTESIES + courtesy.LEADS for word in form.split()),
}  # fmt: skip
_PREDICATES = english.word_set("open shut closed still due come gone got fallen been already")
_LONG = 45  # words
_FAR_REACHING = english.NEGATIONS | english.word_set(
    "if unless otherwise provided before after once when until instead by said says"
)
_UNFINISHED = english.RESERVED - english.PARTICLES - set("it them there too first last . ?".split())


@dataclass
class Tokens:
    sentences: list[list[str]]  # a taught name that has a word of the grammar in it is one word
    corrections: dict[str, str]
    manners: dict[str, str]  # the meanings of such words as "gently"


class Tokenizer:
    def __init__(self, lexicon: Lexicon, grammar_words: set[str]) -> None:
        self._lexicon = lexicon
        self._known = lexicon.vocabulary | grammar_words | _CLOSED
        self._known |= {f"{word}s" for word in lexicon.noun_words}
        self._likeliest = {word for name in lexicon.names for word in name.split()}
        self._likeliest |= {f"{word}s" for word in self._likeliest} | set(lexicon.said["part"])
        self._likeliest |= {"the", "and", "put", "into", *lexicon.said["side"]}
        self._named = Forms(
            (form, form if form != name and plain(form) == f"{name}s" else name)
            for name in lexicon.nouns
            if self._is_fragile(name)
            for said in {name, " ".join(_words(lexicon.names.get(name, name)))}
            for form in (said, f"{said}s")
            if said
        )

    def __call__(self, text: str) -> Tokens:
        tokens, text = Tokens([[]], {}, {}), self._with_plain_names(text)
        words = [own for word in self._joined(_words(text)) for own in self._spelt(word, tokens)]
        for word in self._bare(words, tokens):
            sentence = tokens.sentences[-1]
            if word in ".;?" and (not sentence or sentence[-1] != ":" or len(sentence) < 3):
                tokens.sentences.append([])
            elif word not in ".;?" and (
                word not in ",:" or (sentence and sentence[-1] not in ",:")
            ):
                sentence.append(word)
        trimmed = [own[:-1] if own and own[-1] in ",:" else own for own in tokens.sentences]
        tokens.sentences = [piece for own in trimmed if own for piece in self._pieces(own)]
        return tokens

    def _pieces(self, words: list[str]) -> Iterator[list[str]]:
        """A long run of orders is parted before its verbs, which spares the parser."""
        start = 0
        if len(words) > _LONG and not set(words) & _FAR_REACHING:
            for at in range(1, len(words) - 3):
                after = [word for word in words[at + 1 : at + 4] if word not in ("and", "then")]
                is_order = after[1:] and after[0] in self._lexicon.said["verb"]
                is_joint = words[at] in (",", "and") and words[at - 1] not in (",", "and")
                if is_joint and is_order and after[1] in ("the", "up", "it") and at > start + 3:
                    yield words[start:at]
                    start = at + 1
        yield words[start:]

    def _with_plain_names(self, text: str) -> str:
        """So that the stop in "No. 5 screw" ends no sentence."""
        text = unicodedata.normalize("NFKC", text).casefold()
        for name in sorted(self._lexicon.names, key=len, reverse=True):
            words = name.split()
            if words[1:] and all(word in text for word in words):
                joint = r"(?:[^\w,;:!?\n]|_|,(?=\d))+"
                pattern = rf"(?<!\w){joint.join(map(re.escape, words))}(?=(?:e?s)?(?!\w))"
                text = re.sub(pattern, name, text)
        return text

    def _is_fragile(self, name: str) -> bool:
        said = self._lexicon.said
        words = name.split()
        is_grammar = [
            word in _CLOSED or word in said["relation"] or word in said["manner"] or word.isdigit()
            for word in words
        ]
        if name in self._lexicon.names:
            is_odd = _words(self._lexicon.names[name]) != words
            return is_odd or (any(is_grammar) and (len(words) > 1 or name in courtesy.COURTESIES))
        return len(words) > 1 and any(word in english.RESERVED for word in words)

    def _joined(self, words: list[str]) -> Iterator[str]:
        """As "micro wave" and "in to" are one word each."""
        at = 0
        while at < len(words):
            pair = words[at : at + 2]
            is_one = "".join(pair) in ("into", "onto") or (
                "".join(pair) in self._lexicon.noun_words
                and not all(map(self._lexicon.is_noun_word, pair))
                and " ".join(pair) not in self._lexicon.nouns
                and not any(word in _CLOSED for word in pair)
            )
            is_one = is_one and not set(words[at + 2 : at + 3]) & self._lexicon.verb_words
            yield "".join(pair) if is_one else pair[0]
            at += 2 if is_one else 1

    def _spelt(self, word: str, tokens: Tokens) -> list[str]:
        lexicon = self._lexicon
        if word in self._known or word in lexicon.verb_words or word in lexicon.done_words:
            return [word]
        if not lexicon.is_noun_word(word):
            meant = tokens.corrections.get(word) or corrected(word, self._known, self._likeliest)
            if meant != word:
                tokens.corrections[word] = meant
                return meant.split()
        return [word]

    def _bare(self, words: list[str], tokens: Tokens) -> Iterator[str]:
        at = 0
        while at < len(words):
            end, name = max(self._named.at(words, at), default=(at, ""))
            if name and not set(words[end : end + 1]) & set(english.LENGTHS):
                yield name
            elif at and _is_repeated(words, at):
                end = at + _is_repeated(words, at)
            elif (
                words[at] == ","
                and at
                and words[at - 1] in english.AUXILIARIES
                and words[at + 1 :]
                and words[(end := self._courtesy(words, at + 1)) :][:1] == [","]
            ):
                end += 1  # as in "it should, I think, be there"
            elif (end := self._courtesy(words, at)) > at:
                pass
            elif (end := self._manner(words, at)) > at:
                forms = self._lexicon.forms["manner"]
                meanings = [own for start in range(at, end) for _, own in forms.at(words, start)]
                tokens.manners[" ".join(words[at:end])] = meanings[-1]
            else:
                end = at + 1
                yield "," if words[at] in "()" else words[at]
            at = end

    def _manner(self, words: list[str], at: int) -> int:
        """Where it ends, with any "very" or "as ... as you can"."""
        start = at + (
            words[at] in ("as", "very", "so", "nice", "extra", "real") and at + 1 < len(words)
        )
        end = self._lexicon.forms["manner"].longest(words, start)
        if end == start:
            return self._lexicon.forms["manner"].longest(words, at)
        tails = (["as", "you", "can"], ["as", "you", "like"], ["as", "possible"])
        return end + next((len(own) for own in tails if words[end : end + len(own)] == own), 0)

    def _courtesy(self, words: list[str], at: int) -> int:
        """Where it ends. "If you can see it" has none, and nor has "nearest the robot"."""
        end = _COURTESIES.longest(words, at)
        if end == at:
            return at
        after, before = [*words[end:], "."][0], [",", *words[:at]][-1]
        if words[at] in ("if", "when", "whenever") and words[end - 1] in ("can", "could", "would"):
            is_request = after in self._lexicon.verb_words and after not in ("see", "find", "reach")
            if is_request and before in ("wonder", "wondering", "great", "nice", "grateful", "it"):
                return at if before != "it" or "appreciate" not in words[:at] else end
            return end if after in ",.;?" or is_request else at
        if "would" in words[at : at + 2] and words[at] in ("would", "that") and after not in ",.;?":
            return at
        if (
            words[at]
            in (
                "love",
                "man",
                "honey",
                "boss",
                "chef",
                "dear",
                "a",
                "i",
                "you",
                "be",
                "let",
                "hurry",
                "get",
            )
            and words[end - 1] not in ("and", "to")
        ) or words[at:end] == ["for", "a", "second"]:
            is_apart = before in ",.;?" or words[at] in ("a", "for", "i")
            is_lead = words[at] == "i" and words[end - 1] in ("think", "guess", "reckon", "believe")
            return end if is_lead or (is_apart and after in ",.;?:") else at
        if words[at] in ("k", "pet", "fr") and after not in ",.;?" and before != ",":
            return at
        if words[at] in ("go", "any") and not (
            (before in ",." and after in ".;?")
            or words[at + 1 : at + 2] == ["ahead"]
            or end > at + 2
        ):
            return at
        if "appreciate" in words[at:end] and after == "if":
            return at
        if words[at] in ("either", "whichever") and not (before == "," and after in ",.;"):
            return at
        if words[end - 1] in ("it", "all") and words[at] in ("that", "and") and after not in ",.":
            return at
        return at if before in ("the", "a") and words[at] == "robot" else end


def _is_repeated(words: list[str], at: int) -> int:
    """How many words only say again what came before, as in "put the, put the" or "one (1)"."""
    if words[at] == "(" and words[at + 1 : at + 3] == [
        str(english.NUMBERS.get(words[at - 1])),
        ")",
    ]:
        return 3
    for comma, size in ((0, 1), (1, 1), (0, 2), (1, 2)):
        again = words[at + comma : at + comma + size]
        is_open = again[-1:] in (["the"], ["to"], ["in"], ["on"], ["and"], ["of"], ["put"], ["a"])
        if (
            at >= size
            and is_open
            and words[at - size : at] == again
            and words[at : at + comma] in ([], [","])
        ):
            return comma + size
    return 0


def _words(text: str) -> list[str]:
    text = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", text).casefold())
    text = "".join(c for c in text if unicodedata.category(c) != "Cf").replace("\u2019", "'")
    text = re.sub(r"[:;]-?[)d](?!\w)", " ", _numbered(_BULLET.sub("\n", text)))
    text = _BY.sub(" by ", text)
    text = re.sub(r"(?<![^\W_])(\d+) ?x\b", r"\1", re.sub(r"([a-z])\1{2,}", r"\1", text))
    text = re.sub(r"\bi\.e\.,?", " , ", re.sub(r"\b(approx|qty)\.(?= ?\d)", r"\1 ", text))
    text = re.sub(r"\bw/o\b", "without", text)
    words: list[str] = []
    for word in _TOKEN.findall(_UNIT.sub(r"\1 \2", text)):
        if word == "\n" and (not words or words[-1] in _UNFINISHED):
            continue  # a line that was only wrapped
        words += _spelt_out(word, words)
    for at in reversed([at for at, word in enumerate(words[:-1]) if word == "its"]):
        if words[at + 1] in english.RESERVED or words[at + 1] in ("open", "shut", "closed"):
            words[at : at + 1] = ["it", "is"]
    for at in reversed([at for at, word in enumerate(words) if word == "'s"]):
        after = [*words[at + 1 :], ".", "."]
        if after[0] in (".", ","):  # as in "the CD's."
            words[at - 1 : at + 1] = [f"{words[at - 1]}s"]
            continue
        is_verb = after[0].endswith(("ing", "ed")) and after[1] in english.RESERVED
        is_verb |= after[0] in _PREDICATES or words[at - 1] in (
            "one",
            "whatever",
            "everything",
            "nothing",
        )
        if after[0] in english.RESERVED - {".", ",", "first", "last"} or is_verb:
            is_counted = any(
                w.isdigit() or w in english.NUMBERS or w in ("all", "both")
                for w in words[max(0, at - 4) : at - 1]
            )
            words[at - 1 : at + 1] = [f"{words[at - 1]}s"] if is_counted else [words[at - 1], "is"]
    return words


def _spelt_out(word: str, before: list[str]) -> list[str]:
    if word == "-":
        is_sum = bool(before) and before[-1].isdigit()
        return ["minus" if is_sum or before[-1:] in (["tile"], ["the"]) else ","]
    if word in english.SHORT_FORMS:
        return english.SHORT_FORMS[word].split()
    for ending, full in english.ENDINGS.items():
        if word.endswith(ending):
            return [word.removesuffix(ending), full]
    if word.endswith("'s"):
        is_verb = word[:-2] in english.SUBJECTS or word[:-2] in ("what", "here", "where", "who")
        return [word[:-2], "is" if is_verb else "'s"]
    return word.split("'")


def _numbered(text: str) -> str:
    """Steps that are numbered from one up become sentences with "then"."""
    expected = 1
    if re.search(r"(?<!\S)\(?a\)\s.*(?<!\S)\(?b\)\s", text, re.DOTALL):
        text = re.sub(r"(?<!\S)\(?([a-i])\)(?=\s)", lambda m: f" . {ord(m[1]) - 96})", text)

    def then(match: re.Match[str]) -> str:
        nonlocal expected
        said = match[1] or match[2]
        is_start = bool(match[1]) or not text[: match.start()].rstrip(" \t")[-1:].isalnum()
        if (english.NUMBERS.get(said) or int(said)) != expected or not (is_start or expected > 1):
            return match[0]
        expected += 1
        return " . then " if expected > 2 else " . "

    return _STEP.sub(then, text)
