rule: Take a thing by a hold that has room both before and after the turn, lift it, turn it and set it down.
applies_when: The hand is empty, and the jaws can span the thing or the cup can seal on it.
refuted_by: The thing ends at another angle, or a neighbour is struck.
parameters: {}
