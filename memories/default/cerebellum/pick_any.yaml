rule: Treat what is around a thing as a heap, of which only that thing is wanted.
applies_when: It is thin, or the hand has no room straight above it.
refuted_by: A neighbour is taken in its place.
parameters:
  THIN:
    value: 0.011
    range: [0.004, 0.02]
    meaning: Metres of seen height, below which a part is looked at from near and the floor is felt for.
    helps: [missed, slipped]
