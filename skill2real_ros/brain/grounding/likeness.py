"""Things that unknown words might mean. They are only ever offered in a question."""

from rapidfuzz.distance import OSA

from skill2real_ros.brain.grounding.doubts import Ref
from skill2real_ros.brain.grounding.scene import Scene
from skill2real_ros.brain.language import encoder
from skill2real_ros.core.names import plain

_SPELT_ALIKE, _ALIKE, _NEARLY_AS = 0.7, 0.4, 0.06
_MOST = 3


def likeliest(words: str, scene: Scene) -> list[Ref]:
    """By their spelling, or else by their sense."""
    things = [thing for thing in scene.things if thing.seen.name]
    spelt = [
        Ref(thing)
        for thing in things
        if any(
            OSA.normalized_similarity(words, name) >= _SPELT_ALIKE
            for name in (plain(thing.seen.name), *plain(thing.seen.name).split())
        )
    ]
    if spelt or not things:
        return spelt[:_MOST]
    texts = [[plain(t.seen.name), *sorted(scene.known("use", t))] for t in things]
    scores = [max(encoder.likeness(words, own), default=0.0) for own in texts]
    bar = max(_ALIKE, max(scores) - _NEARLY_AS)
    best = sorted(range(len(things)), key=lambda index: -scores[index])
    return [Ref(things[index]) for index in best if scores[index] >= bar][:_MOST]
