"""A rejected change may come back, but not on an easier choice of tasks."""

from contextlib import suppress
from dataclasses import dataclass

from skill2real_ros.core.errors import Skill2RealError
from skill2real_ros.evaluation.episode import Episode
from skill2real_ros.executor.program import assemble
from skill2real_ros.learning.roles import Proposal
from skill2real_ros.memory.ledger import Record
from skill2real_ros.memory.memory import Memory


@dataclass(frozen=True)
class Retry:
    """What a proposal owes to the rejections of its files since they last changed."""

    restored: list[str]  # tasks on which the same code was rejected
    dropped: list[str]  # those on which other code was
    lost: list[Episode]  # in which the parent succeeded, and a rejected version did not

    @property
    def note(self) -> str:
        parts = (
            (self.restored, "validated again on {}, as when the same change was rejected"),
            (self.dropped, "it leaves out {}, named by a rejected change to the same files"),
        )
        return "".join(f"; {text.format(', '.join(scenes))}" for scenes, text in parts if scenes)


def retry_of(parent: Memory, candidate: Memory, proposal: Proposal) -> Retry:
    paths = set(parent.changes_to(candidate))
    same: dict[str, bool] = {}
    lost: dict[str, Episode] = {}
    for record in reversed(parent.records):
        if record.event != "reject":
            paths -= record.changes.keys()
        elif record.validation and not paths.isdisjoint(record.changes):
            is_same = _does_the_same(parent, candidate, record)
            for scene in (pair.scene for pair in record.validation):
                same[scene] = is_same or same.get(scene, False)
            for pair in (*record.validation, *record.regression):
                if pair.parent and not pair.candidate and not pair.fault:
                    lost.setdefault(pair.scene, Episode(pair.scene, pair.state, pair.placement))
    missing = [scene for scene in same if scene not in proposal.scenes]
    return Retry(
        [scene for scene in missing if same[scene]],
        [scene for scene in missing if not same[scene]],
        [episode for scene, episode in lost.items() if scene not in proposal.scenes],
    )


def _does_the_same(parent: Memory, candidate: Memory, record: Record) -> bool:
    """But for comments, layout and the words of cards."""
    texts = {path: change.after for path, change in record.changes.items()}
    with suppress(Skill2RealError):  # it may not fit what has been admitted since
        old, new = (
            {symbol: each.text for symbol, each in assemble(memory).definitions.items()}
            for memory in (Memory(parent.files).with_files(texts), candidate)
        )
        return old == new
    return False
