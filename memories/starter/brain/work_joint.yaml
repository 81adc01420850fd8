rule: Turn a knob, or pull any other handle, to the end of its travel.
applies_when: The thing has a taught handle or knob.
refuted_by: The joint ends part of the way.
parameters:
  PAST_OPEN:
    value: 0.0
    range: [-0.6, 0.1]
    meaning: Share of the travel by which to aim past fully open; negative stops before it.
    helps: [stopped_short, unreachable, unsafe_force]
  PAST_SHUT:
    value: 0.0
    range: [0.0, 0.1]
    meaning: Share of the travel by which to aim past shut.
    helps: [stopped_short]
