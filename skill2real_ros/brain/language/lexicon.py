"""A memory's words and the robot's taught names, indexed."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Generic, TypeVar

from skill2real_ros.brain.language import english
from skill2real_ros.brain.language.errands import Errand
from skill2real_ros.brain.words import Word
from skill2real_ros.core.errors import ErrorCode, unknown_name
from skill2real_ros.core.names import plain

T = TypeVar("T")

_SAID = """verb relation motion side attribute state quality manner aim part noun any surface pose
    way working destination origin making batch among refill""".split()
_ABOUT = ["kind", "trait", "use"]  # whose forms are the nouns of which their meanings are true


class Forms(Generic[T]):
    """What phrases stand for, found by their first word."""

    def __init__(self, pairs: Iterable[tuple[str, T]] = ()) -> None:
        self._by_first: dict[str, list[tuple[list[str], T]]] = defaultdict(list)
        for form, value in pairs:
            self._by_first[form.split()[0]].append((form.split(), value))

    def at(self, words: Sequence[str], start: int) -> Iterator[tuple[int, T]]:
        for form, value in self._by_first.get(words[start], ()):
            if list(words[start : start + len(form)]) == form:
                yield start + len(form), value

    def longest(self, words: Sequence[str], start: int) -> int:
        return max((end for end, _ in self.at(words, start)), default=start)


class Lexicon:
    def __init__(self, words: Iterable[Word], names: Iterable[str] = ()) -> None:
        self.names = {plain(name): name for name in names if plain(name)}
        self.said: dict[str, dict[str, str]] = {kind: {} for kind in _SAID}  # meanings, by form
        self.about: dict[str, dict[str, set[str]]] = {kind: defaultdict(set) for kind in _ABOUT}
        self.phrases: dict[str, str] = {}  # relations, by a wording as it was typed
        self.errands: list[Errand] = []  # those of them that are about things here
        for word in words:
            self._learn(word)
        said = self.said
        self.nouns = {*self.names, *said["noun"], *said["noun"].values(), *said["part"]}
        self.nouns |= {*said["any"], *said["surface"], *self.about["kind"]}
        self.nouns |= {noun for kind in _ABOUT for noun in self.about[kind]}
        self.nouns |= {kind for kinds in self.about["kind"].values() for kind in kinds}
        self.nouns |= {name.split()[-1] for name in self.names}
        heads = {name.split()[-1] for name in self.names}
        # What this robot might be asked to handle. With nothing taught, that could be anything.
        self.handled = {*self.names, *heads, "drawer", "door", "knob", "compartment"}
        self.handled |= {form for form, name in said["noun"].items() if name in self.handled}
        self.handled |= {k for noun in self.handled for k in self.about["kind"].get(noun, ())}
        self.handled |= set() if self.names else self.nouns
        self.traits = {trait for traits in self.about["trait"].values() for trait in traits}
        self.adjectives = {*said["attribute"], *said["side"], *said["state"], *self.traits}
        self.noun_words = {word for noun in self.nouns for word in noun.split()}
        self.adjective_words = {word for form in self.adjectives for word in form.split()}
        self.forms = {kind: Forms(said[kind].items()) for kind in _SAID}
        self._index_verbs()
        uses = [use for uses in self.about["use"].values() for use in uses]
        self.vocabulary = {
            word for forms in (*said.values(), uses) for form in forms for word in form.split()
        }
        self.vocabulary |= self.noun_words | self.adjective_words
        self.vocabulary |= {word for form in self.phrases for word in plain(form).split()}

    def noun(self, words: str) -> tuple[str, bool] | None:
        """The noun of which these words are a form, and whether that form is plural."""
        for form in english.singulars(words):
            if form in self.nouns and words not in self.names:
                return form, True
        return (words, False) if words in self.nouns else None

    def is_noun_word(self, word: str) -> bool:
        return any(form in self.noun_words for form in (word, *english.singulars(word)))

    def _learn(self, word: Word) -> None:
        forms = [form for form in map(plain, word.forms.split(",")) if form]
        if word.kind == "phrase":
            self.phrases |= dict.fromkeys(word.forms.split(","), word.meaning)
        elif word.kind in self.said:
            self.said[word.kind] |= dict.fromkeys(forms, word.meaning)
        elif word.kind in self.about:
            for form in forms:
                self.about[word.kind][form].update(
                    filter(None, map(plain, word.meaning.split(",")))
                )
        else:
            kinds = [*_SAID, *_ABOUT, "phrase"]
            raise unknown_name(ErrorCode.INVALID_MEMORY, "kind of word", word.kind, kinds)

    def _index_verbs(self) -> None:
        """A verb's particle may stand apart from it, so its first word is a verb by itself."""
        lemmas = set(self.said["verb"])
        lemmas |= {form.split()[0] for form in lemmas if form.split()[-1] in english.PARTICLES}
        active, passive = [], []
        for lemma in sorted(lemmas):
            first, space, rest = lemma.partition(" ")
            if rest not in english.PARTICLES:
                active += [(f"{f}{space}{rest}", lemma) for f in (first, *english.gerunds(first))]
                passive += [(f"{f}{space}{rest}", lemma) for f in english.participles(first)]
        self.forms["verb"], self.forms["done"] = Forms(active), Forms(passive)
        self.verb_words = {form for form, _ in active if " " not in form}
        self.done_words = {form for form, _ in passive if " " not in form}
