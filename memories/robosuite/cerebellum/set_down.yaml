rule: Lower a held thing until it bears on its support, let go, and back away.
applies_when: The hand holds a thing from above.
refuted_by: The thing falls, or is pressed into its support.
parameters:
  SEATED:
    value: 3.0
    range: [1.5, 10.0]
    meaning: Newtons that show that the thing has met its support.
    helps: [bounced_out, unsafe_force]
