rule: Carry the load over a spot, lower it until it is felt to rest, let go and rise.
applies_when: A thing is held.
refuted_by: The thing ends away from the spot.
