"""The whole grammar. Each of these modules adds its rules to it."""

from skill2real_ros.brain.language import (
    arguments,
    clauses,
    conditions,
    phrases,
    production,
    sentences,
    statements,
)

__all__ = ["GRAMMAR", "arguments", "clauses", "conditions", "production", "sentences", "statements"]

GRAMMAR = phrases.GRAMMAR
