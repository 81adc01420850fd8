"""One clause about a signal or a machine, in the words that a memory has for those."""

import re
from collections.abc import Iterable
from dataclasses import replace

from skill2real_ros.brain.language.english import NUMBERS, singulars
from skill2real_ros.brain.orders import machines as cycle
from skill2real_ros.core.names import plain
from skill2real_ros.core.types import Machine
from skill2real_ros.core.verdicts import ALL, GoalReport

_WORDS = "|".join(sorted(NUMBERS, key=len, reverse=True))
NUMBER = rf"\d{{1,7}}|(?:(?:a|{_WORDS}) hundred|a dozen|(?:{_WORDS})(?:[ -](?:{_WORDS}))?)\b"
_UNITS = {
    "ms": 0.001,
    "s": 1.0,
    "sec": 1.0,
    "second": 1.0,
    "min": 60.0,
    "minute": 60.0,
    "hour": 3600.0,
}
_TIME = rf"(?P<time>\d+p\d+|{NUMBER}|an?) ?(?P<unit>{'|'.join(_UNITS)})s?\b"
_LIMIT = rf"(?:for )?(?:up to|at most|no \w+ than|within|(?:with a )?timeout(?: of)?) {_TIME}"
_THE = r"(?:(?:the|an?|its|another|one) )?"
_CHANGE = r"(?:go|turn|come|become|read|get|switch)"
_IS = rf"(?:is|are|s|{_CHANGE}e?s|has gone|has come|has|to be|to {_CHANGE}|to)"


def number(words: str) -> int:
    total = 0
    for word in plain(words).split():
        factor = {"hundred": 100, "dozen": 12}.get(word)
        total = (
            total * factor
            if factor
            else total + (int(word) if word.isdigit() else NUMBERS.get(word, 1))
        )
    return total


def _either(forms: Iterable[str]) -> str:
    return f"(?:{'|'.join(map(re.escape, sorted(forms, key=len, reverse=True))) or '(?!)'})"


class Clauses:
    """It reads plain text, in which a decimal point is a "p"."""

    def __init__(
        self,
        controls: dict[str, list[str]],
        signals: list[str],
        machines: list[Machine],
        names: list[str],
    ) -> None:
        self._controls, self._machines = controls, machines
        self._signals = {plain(re.sub("(?<=[a-z])(?=[A-Z])", " ", name)): name for name in signals}
        self._signals |= {plain(name): name for name in signals}
        self._names = {plain(name): name for name in names}
        self._last_signal, self._last_verb = "", ""
        self._last_machine = cycle.machine_called("", machines)

    def read(self, clause: str, follows_own: bool) -> list[GoalReport] | None:
        """With `follows_own`, a pronoun or a missing verb is of a clause that was read here."""
        if not self._controls or not (self._signals or self._machines):
            return None
        if (own := self._simple(clause, follows_own)) is not None:
            return own
        if found := re.fullmatch("(?:(.+?) )?(?:when|once|after|as soon as) (.+)", clause):
            splits = [(found[2], found[1] or "")]
            words = found[2].split()
            splits += [
                (" ".join(words[:n]), " ".join(words[n:]))
                for n in range(len(words))
                if not found[1]
            ]
            for condition, then in splits:
                wait = self._simple(f"{self._first('wait')} until {condition}", follows_own)
                if wait and (act := self._simple(then, True) if then else []) is not None:
                    return [*wait, *act]
        if follows_own and self._last_verb:
            return self._signal(f"{self._last_verb} {clause}", True)
        return None

    def amend(self, clause: str, orders: list[GoalReport]) -> bool:
        """As "taking blanks from the tray" does after "tend the mill"."""
        last = orders[-1]
        if last.relation == "tended" and (own := self._with_terms(last, clause)):
            orders[-1] = own
            return True
        if last.relation.startswith("awaited") and (
            limit := re.fullmatch(f"(?:but )?{_LIMIT}", clause)
        ):
            orders[-1] = replace(last, amount=_seconds(limit))
            return True
        return False

    def _simple(self, clause: str, follows_own: bool) -> list[GoalReport] | None:
        own = self._machine(clause, follows_own) if self._machines else None
        self._last_verb = "" if own else self._last_verb
        return own or self._signal(clause, follows_own)

    def _any(self, *meanings: str) -> str:
        return _either(form for meaning in meanings for form in self._controls.get(meaning, ()))

    def _first(self, meaning: str) -> str:
        return next(iter(self._controls.get(meaning, ())), "")

    def _signal(self, clause: str, follows_own: bool) -> list[GoalReport] | None:
        word, names = self._any, [*self._signals, *["it"] * bool(follows_own and self._last_signal)]
        signal = rf"(?:the )?(?:{word('signal')} )?(?P<name>{_either(names)})(?: {word('signal')})?"
        value = (
            rf"(?P<no>(?:not|no longer) )?(?:back )?(?:(?P<on>{word('on')})|(?P<off>{word('off')}))"
        )
        again, limit = "(?: again)?", ""
        if found := re.search(f" {_LIMIT}", clause):
            clause, limit = clause.replace(found[0], ""), found[0]
        until = rf"(?P<verb>{word('wait')} (?:until|till|for))"
        machine = f"(?:the )?{_either(['machine', 'it', *self._machine_names()])}"
        forms = [
            ("awaited", rf"{until} {signal}(?: {_IS})?(?: {value})?{again}"),
            ("awaited", rf"{until} (?:{machine} (?:is|s) )?(?P<no>not |no longer )?{signal}"),
            ("while", rf"(?P<verb>{word('wait')} while) {signal}(?: {_IS} {value})?"),
            ("set", rf"(?P<verb>{word('set')}) {signal}(?: back)?(?: to)? {value}{again}"),
            ("set", rf"(?P<verb>{word('raise')}) {signal}{again}"),
            ("lower", rf"(?P<verb>{word('lower')}) {signal}{again}"),
            ("pulsed", rf"(?P<verb>{word('pulse')}) {signal}(?: once)?(?: for {_TIME})?{again}"),
        ]
        for kind, form in forms:
            if (own := re.fullmatch(form, clause)) and (not limit or kind in ("awaited", "while")):
                slots = own.groupdict()
                flips = [slots.get("off"), slots.get("no"), kind in ("while", "lower")]
                level = "off" if sum(map(bool, flips)) % 2 else "on"
                name = self._last_signal = self._signals.get(own["name"], self._last_signal)
                self._last_verb = (
                    own["verb"] if kind != "set" or not slots.get("off") else self._first("lower")
                )
                kind = {"while": "awaited", "lower": "set"}.get(kind, kind)
                relation = kind if kind == "pulsed" else f"{kind} {level}"
                seconds = _seconds(found) if found else _seconds(own) if slots.get("time") else 0.0
                return [GoalReport(f"{name} {relation}", relation, part=name, amount=seconds)]
        return None

    def _machine_names(self) -> list[str]:
        return [plain(name) for own in self._machines for name in (own.name, *own.synonyms)]

    def _machine(self, clause: str, follows_own: bool) -> list[GoalReport] | None:
        word = self._any
        if named := re.search(rf"\b{_either(self._machine_names())}\b", clause):
            machine = cycle.machine_called(named[0], self._machines)
        else:
            machine = self._last_machine
        if not machine:
            return None
        names = [*map(plain, [machine.name, *machine.synonyms]), *self._controls.get("machine", ())]
        whole = rf"(?:the )?{_either(names)}"
        it = rf"(?:{whole}|it)" if follows_own else whole
        bare = "?" * follows_own
        door, chuck = (
            rf"(?:{_THE}|{whole} (?:s )?){part}(?: (?:of|on) {whole})?"
            for part in (
                word("door"),
                _either([plain(machine.chuck), *self._controls.get("chuck", ())]),
            )
        )
        work = rf"(?:{it}|{_THE}{word('cycle')}|{whole} (?:s )?{word('cycle')})"
        over = rf"(?:{_IS} )?{word('finished')}"
        forms = {
            "door open": rf"{word('open')}(?: (?:{door}|{it})){bare}",
            "door shut": rf"{word('shut')}(?: (?:{door}|{it})){bare}",
            "clamped": rf"{word('clamp')} (?:{chuck}|{it}|the part)|{word('shut')} {chuck}",
            "unclamped": rf"{word('unclamp')} (?:{chuck}|{it}|the part)|{word('open')} {chuck}",
            "started": rf"{word('start')}(?: {work}(?: (?:of|on) {whole})?){bare}(?: up)?",
            "idle": rf"{word('wait')}(?: (?:until|till|for) (?:{work}(?: {over})?|{over})){bare}"
            rf"|let {work} {over}",
        }
        orders = None
        for relation, form in forms.items():
            if not orders and re.fullmatch(f"(?:{form})(?: again)?", clause):
                before = {
                    "door open": cycle.states(machine, "idle"),
                    "started": cycle.starting(machine)[:-1],
                }
                orders = [*before.get(relation, []), cycle.state(machine, relation)]
        blank = GoalReport(f"the {machine.name} tended", "tended", other=machine.name)
        for verb in ("run", "tend", "unload", "load") if not orders else ():
            found = re.fullmatch(rf"{word(verb)}(?: (.+))?", clause)
            rest = (found[1] or "") if found else ""
            target = (
                rf"\b(?:(?:in|into|on|from|out of|at) )?(?:{it}{f'|{chuck}' * (verb != 'run')})\b"
            )
            terms, mentions = re.subn(target, "", rest, count=1)
            is_ours = (
                mentions
                or verb == "tend"
                or (follows_own and (not rest or self._last_machine is machine))
            )
            if found and is_ours and (own := self._with_terms(blank, terms, verb)):
                orders = _carried_out(verb, own, machine)
                break
        self._last_machine = machine if orders else self._last_machine
        return orders

    def _with_terms(self, order: GoalReport, text: str, verb: str = "tend") -> GoalReport | None:
        """With how many, of what, from where and to where. None if any words are left over."""
        word, name = self._any, _either(self._names)
        noun = rf"(?:{word('fresh')} )?(?P<noun>(?:{name}|{word('blank')})(?:e?s)?)"
        finished = rf"{_THE}(?:{word('made')} (?:{name}|{word('blank')})(?:e?s)?|them|each one)"
        forms = {
            "count": rf"(?:for )?(?P<n>{NUMBER}|a) (?:more )?(?:times?|{word('cycle')}s?)"
            r"|(?P<once>once|twice)",
            "endless": r"(?:until|till) (?:i say stop|(?:you are )?stopped|you run out(?: of \w+)?"
            r"|(?:there are )?no(?:ne| more)?(?: \w+)?(?: (?:are|is))? left"
            r"|the \w+ (?:run out|are gone))|continuously|forever",
            "source": rf"(?:until|till) the (?P<name>{name}) is empty",
            "place": rf"(?:(?:{word('put')} )?{finished} (?:go |goes )?)?"
            rf"(?:in|into|on|onto|to) the (?P<name>{name})",
            "from": rf"(?:come |comes )?(?:from|out of) the (?P<name>{name}|table)",
            "made": finished,
            "thing": rf"(?:(?:with|for|{word('take')}) )?"
            rf"(?:(?P<all>all(?: of)?(?: the)?|every) |(?P<n>{NUMBER}) |{_THE})?{noun}",
            "": word("rightly"),
        }
        text = " ".join(text.split())
        while text:
            matches = (
                (kind, re.match(rf"(?:{form})(?: |$)", text)) for kind, form in forms.items()
            )
            kind, found = next(((k, m) for k, m in matches if m), ("", None))
            if not found or (verb == "run" and kind not in ("count", "endless")):
                return None
            slots, text = found.groupdict(), text[found.end() :]
            place = self._names.get(slots.get("name") or "", slots.get("name") or "")
            if slots.get("n") or slots.get("once"):
                order = replace(
                    order,
                    count={"once": 1, "twice": 2}.get(slots.get("once") or "")
                    or number(found["n"]),
                )
            if kind in ("endless", "source") or slots.get("all"):
                order = replace(order, count=ALL)
            if kind in ("source", "from"):
                order = replace(order, source=place)
            elif kind == "place":
                order = replace(order, place=place)
            elif kind == "thing":
                nouns = [found["noun"], *singulars(found["noun"])]
                order = replace(
                    order, thing=next((self._names[n] for n in nouns if n in self._names), "")
                )
        return order


def _carried_out(verb: str, order: GoalReport, machine: Machine) -> list[GoalReport] | None:
    if verb == "tend":
        return [order]
    if verb == "run":
        return [
            GoalReport(
                f"the {machine.name} cycled", "cycled", count=order.count, other=machine.name
            )
        ]
    if order.count != 1 or (order.place if verb == "load" else order.source):
        return None
    if verb == "unload":
        return [*cycle.opening(machine), cycle.unloading(machine, order.place)]
    return [
        *cycle.opening(machine),
        cycle.loading(machine, order),
        *cycle.states(machine, "clamped"),
    ]


def _seconds(found: re.Match[str]) -> float:
    time = found["time"]
    amount = float(time.replace("p", ".")) if re.fullmatch(r"\d+p\d+", time) else number(time)
    return amount * _UNITS[found["unit"]]
