rule: Set or pulse an output, and wait for a signal with a deadline. After a setting, first give the
  machine a moment to react.
applies_when: A clause or a goal names one of the cell's signals.
refuted_by: It says that a wait is over while the machine has yet to answer.
parameters:
  PULSE:
    value: 0.3
    range: [0.1, 2.0]
    meaning: Seconds for which a pulse is on, unless the instruction says.
    helps: [not_signalled]
  REACTION:
    value: 2.0
    range: [0.5, 10.0]
    meaning: Seconds in which a machine's signals follow a setting.
    helps: [signal_left, not_signalled]
