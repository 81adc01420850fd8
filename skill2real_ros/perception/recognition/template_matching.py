"""Naming things by a catalogue's plan views, and parting those that touch."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy import ndimage

from skill2real_ros.core.driver import Array
from skill2real_ros.perception.recognition import top_views
from skill2real_ros.perception.recognition.top_views import Match, TopView

SURE = 0.78  # the score that gives a name
LEAD = 0.07  # if no other object's is this near
_IF_EXPECTED = 0.5
_SHORTLIST, _OF_ONE = 12, 2  # plans that are matched, of all objects and of a given one
_MOST_HOPES = 60  # plans that are sought within a cluster
_MOST_PIECES = 12
_OFFCUT = 0.35  # of the smallest match, below which what is left over belongs to the nearest
_CRUMB = 3  # cells across, of what is left over between matches


class Recognition(NamedTuple):
    name: str  # empty if nothing is like enough, or two things are
    score: float
    up: float = 0.0  # heading of the direction in which it is upright


class TemplateMatcher:
    def __init__(self, taught: Mapping[str, Sequence[TopView]]) -> None:
        self._plans = taught
        self._taught = [(name, plan) for name, own in taught.items() for plan in own]
        self._signatures = np.array([plan.signature for _, plan in self._taught])
        self._sizes = np.array([(p.area, p.level[0], *p.tint) for _, p in self._taught])

    def __bool__(self) -> bool:
        return bool(self._taught)

    def ranking(self, views: Sequence[TopView], only: str = "") -> list[Recognition]:
        """The likest objects, in order."""
        best: dict[str, Recognition] = {}
        for index, seen in enumerate(views):
            for name, plan in self._likest(seen, only)[: _SHORTLIST // (3 if index else 1)]:
                match = top_views.match_whole(plan, seen)
                if name not in best or match.score > best[name].score:
                    best[name] = Recognition(name, match.score, plan.up + match.turn)
        return sorted(best.values(), key=lambda reading: -reading.score)

    def _likest(self, seen: TopView, only: str) -> list[tuple[str, TopView]]:
        if only:
            own = self._plans.get(only, [])
            gaps = np.array([np.square(plan.signature - seen.signature).sum() for plan in own])
            return [(only, own[index]) for index in np.argsort(gaps)[:_OF_ONE]]
        if not self._taught:
            return []
        gaps = np.square(self._signatures - seen.signature).sum(axis=1)
        return [self._taught[index] for index in np.argsort(gaps)[:_SHORTLIST]]

    def _hopes(self, seen: TopView) -> list[TopView]:
        """The plans that are small enough to be in it, and whose height and tint occur most."""
        own = self._sizes[:, 1:] / [top_views.SAME_HEIGHT, 2, 2]
        found = seen.samples[1][:60, :3] / [1, 2, 2]
        gaps = np.sort(np.square(own[:, None] - found).sum(axis=2), axis=1)[:, :5].mean(axis=1)
        fits = np.flatnonzero(0.8 * self._sizes[:, 0] <= seen.area)
        return [self._taught[index][1] for index in fits[np.argsort(gaps[fits])[:_MOST_HOPES]]]

    def read(self, views: Sequence[TopView], expected: str = "") -> Recognition:
        """Less is asked of the object that is `expected` there, having been seen or put there."""
        ranking = self.ranking(views[:1])
        if not _is_clear(ranking) and len(views) > 1:
            ranking = self.ranking(views)
        if not ranking or _is_clear(ranking):
            return ranking[0] if ranking else Recognition("", 0.0)
        least = max(_IF_EXPECTED, ranking[0].score - LEAD)
        known = (own for own in ranking if own.name == expected and own.score >= least)
        return next(known, Recognition("", ranking[0].score))

    def confirm(self, views: Sequence[TopView], expected: str) -> Recognition | None:
        """The quick way, for a thing that was named before and looks just as it should."""
        ranking = self.ranking(views[:1], expected) if expected else []
        return ranking[0] if ranking and ranking[0].score >= 1 - LEAD else None

    def pieces(self, seen: TopView) -> Array:
        """For each cell, the number of the taught thing that is nearest, or 0 for what is none.

        A match that goes on into something unknown of its own height and colour is part of that.
        """
        labels, left, hopes = np.zeros(seen.mask.shape, int), seen, self._hopes(seen)
        while labels.max() < _MOST_PIECES and left.area:
            found = [(top_views.match_within(plan, left), plan) for plan in hopes]
            found = [(match, plan) for match, plan in found if match.score >= SURE]
            if not found:
                break
            match, plan = max(found, key=lambda pair: _merit(pair[0], pair[1], left))
            labels[top_views.covered(plan, seen, match) & left.mask] = labels.max() + 1
            rest = ndimage.binary_opening(seen.mask & (labels == 0), np.ones((_CRUMB, _CRUMB)))
            left, hopes = seen.only(rest), [plan for _, plan in found]
        patches = ndimage.label(left.mask)[0]
        smallest = np.bincount(labels.ravel()).min()
        unknown = left.mask & (np.bincount(patches.ravel()) > _OFFCUT * smallest)[patches]
        for number in range(1, labels.max() + 1):
            if _runs_on(labels == number, unknown, seen):
                labels[labels == number] = -1
        settled = (labels != 0) | unknown
        nearest = ndimage.distance_transform_edt(
            ~settled, return_distances=False, return_indices=True
        )
        return np.maximum(labels[tuple(nearest)], 0)


def _is_clear(ranking: Sequence[Recognition]) -> bool:
    first, second, *_ = [reading.score for reading in ranking] + [0.0, 0.0]
    return first >= max(SURE, second + LEAD)


def _merit(match: Match, plan: TopView, seen: TopView) -> float:
    """A large thing goes before a small one that fits within it, and an end before a middle."""
    own = top_views.covered(plan, seen, match)
    rim = ndimage.binary_dilation(own, iterations=2) & ~own
    return match.score + 0.1 * np.log(plan.area) - 0.2 * seen.mask[rim].mean()


def _runs_on(piece: Array, unknown: Array, seen: TopView) -> bool:
    beyond = ndimage.binary_dilation(piece, iterations=3) & unknown
    if beyond.sum() < 0.08 * piece.sum():
        return False
    inside, outside = (np.median(seen.features[cells], axis=0) for cells in (piece, beyond))
    return bool(top_views.differs(inside, outside) < 0.5 and abs(inside[3] - outside[3]) < 0.3)
