rule: Carry it as it was taken, and let it go just above the lowest spot, since how it hangs is not known.
applies_when: A thing from a heap may come to lie any way in a bin or on a large surface.
refuted_by: It bounces out, or lands on the rim.
parameters:
  FALL:
    value: 0.01
    range: [0.004, 0.04]
    meaning: Metres from which it is let go, at the least.
    helps: [bounced_out, unsafe_force]
