"""The whole grammar. Each of these modules adds its rules to it."""

from skill2real_ros.brain.language import (
    arguments,
    clauses,
    conditions,
    links,
    phrases,
    production,
    sentences,
    statements,
    tails,
)

__all__ = [
    "GRAMMAR",
    "arguments",
    "clauses",
    "conditions",
    "links",
    "production",
    "sentences",
    "statements",
    "tails",
]

GRAMMAR = phrases.GRAMMAR
