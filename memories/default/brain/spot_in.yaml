rule: Find a part the free spot on a place's floor that is nearest its middle, or else the
  lowest from which it does not stand above the rim.
applies_when: A place takes many small parts.
refuted_by: A part lands on the rim or rolls out, or a place with room is called full.
parameters:
  FINGER_ROOM:
    value: 0.02
    range: [0.005, 0.04]
    meaning: Metres kept between a part and a wall.
    helps: [hit_rim, no_path]
  BRIM:
    value: 0.003
    range: [-0.01, 0.02]
    meaning: Metres by which a part that lies on others may stand above the rim.
    helps: [bounced_out, gave_up]
