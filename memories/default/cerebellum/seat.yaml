rule: Centre a part in the jaws, feel for the way into its seat, and touch it down. If it had to fall the last
  of the way, or may have slipped in a long search, press on its top. The height of that touch says whether
  it is home.
applies_when: A part goes in a pocket, on a peg, or on a cell of a grid.
refuted_by: The part is left cocked on the rim.
parameters:
  SEAT_FORCE:
    value: 6.0
    range: [3.0, 15.0]
    meaning: Newtons with which to feel for the way in.
    helps: [hit_rim, not_seated]
  SEAT_SEARCH:
    value: 0.0045
    range: [0.002, 0.01]
    meaning: Metres around the seat's middle within which to feel.
    helps: [not_seated, gave_up]
  CREEP:
    value: 0.006
    range: [0.005, 0.03]
    meaning: Share of the top speed at which a part meets its floor.
    helps: [timed_out]
