"""The learning loop: Proposer, Verifier and Governor."""
