"""The whole grammar. Each of these modules adds its rules to it."""

from skill2real_ros.brain.language import (
    arguments,
    clauses,
    conditions,
    phrases,
    sentences,
    statements,
)

__all__ = ["GRAMMAR", "arguments", "clauses", "conditions", "sentences", "statements"]

GRAMMAR = phrases.GRAMMAR
