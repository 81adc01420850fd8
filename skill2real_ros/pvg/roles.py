"""What plug-ins of the learning loop are written against."""

from skill2real_ros.learning.roles import (
    Case,
    Context,
    Diagnosis,
    Governor,
    Proposal,
    Proposer,
    Trial,
    Trials,
    Verdict,
    Verifier,
)

__all__ = [
    "Case",
    "Context",
    "Diagnosis",
    "Governor",
    "Proposal",
    "Proposer",
    "Trial",
    "Trials",
    "Verdict",
    "Verifier",
]
