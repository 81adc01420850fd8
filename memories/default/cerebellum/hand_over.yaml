rule: Hold a tool next to its head, offer the handle where both arms reach, and let go only once the other
  hand has it.
applies_when: Two arms face each other, and the tool's handle differs in colour from its head.
refuted_by: The tool falls, or the hands meet.
parameters:
  MEETING_HEIGHT:
    value: 0.22
    range: [0.1, 0.4]
    meaning: Metres above the arms' bases at which the hands meet.
    helps: [unreachable, not_handed_over]
  TAKER_HOLD:
    value: 0.03
    range: [0.015, 0.04]
    meaning: Metres from the end of the handle at which it is taken.
    helps: [slipped]
