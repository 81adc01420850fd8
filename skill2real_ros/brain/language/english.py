"""The closed classes of English, and its endings. All other words come from a memory."""

import math
from functools import lru_cache


def listed(forms: str) -> list[str]:
    return [" ".join(form.split()) for form in forms.split(",") if form.strip()]


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


NUMBERS = {
    word: number
    for number, word in enumerate(
        """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
        fifteen sixteen seventeen eighteen nineteen twenty""".split()
    )
} | {"thirty": 30, "forty": 40, "fifty": 50, "sixty": 60, "seventy": 70, "eighty": 80, "ninety": 90}
ORDINALS = {
    word: number % 6 + 1
    for number, word in enumerate(
        "first second third fourth fifth sixth 1st 2nd 3rd 4th 5th 6th".split()
    )
} | {"last": -1}
LENGTHS = {
    form: metres
    for metres, forms in {
        0.001: "mm millimeter millimeters millimetre millimetres",
        0.01: "cm cms centimeter centimeters centimetre centimetres",
        0.0254: "inch inches",
        0.3048: "foot feet ft",
        1.0: "m meter meters metre metres",
    }.items()
    for form in forms.split()
}
ANGLES = dict.fromkeys(("degree", "degrees", "deg"), math.pi / 180) | {"radians": 1.0}

NEGATIONS = word_set("not no never neither nor none nothing without nobody")
AUXILIARIES = word_set(
    """is are am was were be been being has have had do does did will would shall should could
    may might must ought looks seems look seem keeps gets got"""
)
SUBJECTS = word_set("i we you he she they it there this that these those someone somebody everyone")
POSSESSIVES = word_set("my our your his her their")
PARTICLES = word_set("up down on off in out away aside over back together around inside apart")
PREPOSITIONS = word_set("in on from with off onto into")
# No name or attribute is one of these, unless it was taught so.
RESERVED = (
    NEGATIONS
    | AUXILIARIES
    | SUBJECTS
    | POSSESSIVES
    | (PARTICLES - {"back"})
    | word_set(
        """the a an any some all each every both either another other others rest else its them me
        us him and or but then also too so because since as if unless until till when whenever
        while once before after afterwards except excluding besides instead rather than of to from
        into onto at by with for toward towards through across along via per about like which who
        what where why how whose whichever whatever here now again only everything anything
        something first last finally lastly next followed otherwise goes go belongs belong needs
        need wants want stays stay using used plus twice people respectively later actually 's , .
        : ; ? ( ) well"""
    )
)

SHORT_FORMS = {
    "can't": "can not", "cannot": "can not", "cant": "can not", "won't": "will not",
    "dont": "do not", "doesnt": "does not", "isnt": "is not", "arent": "are not",
    "shouldnt": "should not", "didnt": "did not", "wouldnt": "would not", "im": "i am",
    "ive": "i have", "id": "i would", "youre": "you are", "thats": "that is", "theres": "there is",
    "whats": "what is", "let's": "let us", "lets": "let us", "u": "you", "ur": "your",
    "ya": "you", "'em": "them", "em": "them", "n": "and", "&": "and", "w": "with",
    "wanna": "want to", "gotta": "have to", "gonna": "going to", "til": "until", "thru": "through",
    "outta": "out of", "ontop": "on top", "infront": "in front", "pickup": "pick up",
    "+": "plus", "=": "equals", "->": "to", "=>": "to", "→": "to", "°": "degrees", "#": "number",
    "!": ".", "\n": ".", "…": ",", "...": ",", "—": ",", "\u2013": ",", "--": ",", "cuz": "because",
    "dosent": "does not", "doesent": "does not", "shan't": "shall not",
    "r": "are", "shud": "should", "shld": "should", "wud": "would", "cud": "could", "cld": "could",
    "b4": "before", "rite": "right", "wat": "what", "wut": "what", "nvm": "never mind", "him": "it",
    "idk": "i do not know", "dw": "do nothing", "lil": "little", "nxt": "next", "btwn": "between",
    "dat": "that", "tho": "though", "coz": "because", "cos": "because", "bc": "because",
    "gimme": "give me", "lemme": "let me", "sry": "sorry", "jk": "kidding", "tmrw": "tomorrow",
    "ill": "i will", "wont": "will not", "couldnt": "could not", "mustnt": "must not",
    "theyre": "they are", "youve": "you have", "youd": "you would", "havent": "have not",
    "whilst": "while", "amongst": "among", "smth": "something", "sth": "something", "@": "at",
    "afterward": "afterwards", "da": "the", "everythings": "everything is",
}  # fmt: skip
ENDINGS = {"n't": "not", "'ll": "will", "'d": "would", "'re": "are", "'ve": "have", "'m": "am"}

_PAST = {
    "take": "taken took", "bring": "brought", "get": "got gotten", "lay": "laid", "leave": "left",
    "throw": "thrown threw", "give": "given gave", "hold": "held", "keep": "kept", "make": "made",
    "slide": "slid", "stick": "stuck", "stand": "stood", "sit": "sat", "hang": "hung", "put": "put",
    "set": "set", "shut": "shut", "light": "lit", "sweep": "swept", "send": "sent", "draw": "drawn",
    "swing": "swung", "hide": "hidden", "build": "built",
}  # fmt: skip
_PLURALS = {
    "knives": "knife",
    "shelves": "shelf",
    "loaves": "loaf",
    "halves": "half",
    "dice": "die",
}


def _stems(verb: str) -> set[str]:
    return {verb, verb.removesuffix("e"), verb + verb[-1]}


def gerunds(verb: str) -> set[str]:
    return {f"{stem}ing" for stem in _stems(verb)}


def participles(verb: str) -> set[str]:
    if verb in _PAST:
        return set(_PAST[verb].split())
    return {f"{stem}ed" for stem in _stems(verb)} | {f"{verb.removesuffix('y')}ied"}


def singulars(noun: str) -> list[str]:
    """What it might be the plural of."""
    *before, last = noun.split()
    forms = [_PLURALS[last]] if last in _PLURALS else []
    if last.endswith("s") and not last.endswith("ss") and len(last) > 1:
        forms += [last[:-1]]
        forms += [last[:-2]] if last.endswith(("ses", "xes", "shes", "ches", "oes")) else []
        forms += [f"{last[:-3]}y"] if last.endswith("ies") else []
    return [" ".join([*before, form]) for form in forms]


@lru_cache(4096)
def stem(word: str) -> str:
    """Enough to tell that two forms are of one word."""
    for ending in ("ing", "ed", "s"):
        if word.endswith(ending) and len(word) > len(ending) + 2:
            word = word.removesuffix(ending)
            break
    word = word.removesuffix("e")
    return word[:-1] if len(word) > 2 and word[-1] == word[-2] else word
