rule: Turn the load to fit a hollow and the hand to clear its surroundings, then lower it in by touch.
applies_when: A thing is held and the hollow is open from above.
refuted_by: The thing ends outside the hollow.
