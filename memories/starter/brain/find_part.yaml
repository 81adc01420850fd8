rule: Take the part that is named, or else a usual one.
applies_when: A place or a joint belongs to a thing with taught parts.
refuted_by: Another part is used than the one that was meant.
parameters: {}
