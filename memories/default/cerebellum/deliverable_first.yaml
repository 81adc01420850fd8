rule: Prefer a hold with which the hand also fits where the thing is going.
applies_when: The thing's goal is known before it is taken.
refuted_by: The load cannot be brought to its place by the hold that was put first.
