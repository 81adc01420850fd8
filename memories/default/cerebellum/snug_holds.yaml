rule: Choose holds on a small part in which the hand touches nothing else, neither open nor while it
  closes. Where room is short, open the jaws less and lean away.
applies_when: The part was taught by its plan view, and lies near a wall or a neighbour.
refuted_by: The hand meets a wall, or closes on one.
parameters:
  SNUG_PLAY:
    value: 0.012
    range: [0.006, 0.025]
    meaning: Metres by which the jaws open wider than the part, where room is short.
    helps: [missed, hit_neighbour]
  SNUG_LEAN:
    value: 0.3
    range: [0.1, 0.5]
    meaning: Radians by which the hand leans away from what is in its way.
    helps: [hit_neighbour, slipped]
