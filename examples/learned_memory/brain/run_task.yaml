rule: Read the instruction as clauses, find what they name, act, and look whether it worked.
applies_when: The instruction opens, closes, turns or puts things.
refuted_by: A goal is unmet at the end.
