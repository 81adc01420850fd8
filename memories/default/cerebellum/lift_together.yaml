rule: Give each arm the handle that is nearer to it, and raise both in step.
applies_when: Two arms can each reach a bar across an end of the thing, level with its top.
refuted_by: The thing tips, or leaves a hand.
parameters:
  BAR:
    value: 0.01
    range: [0.005, 0.02]
    meaning: Metres from the end of the thing to the middle of its bar.
    helps: [missed, slipped]
