rule: Pick a thing and stand it on a spot, turning it no more than the arm needs.
applies_when: The spot is free and level.
refuted_by: The thing ends away from the spot.
parameters: {}
