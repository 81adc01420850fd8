rule: A rule.
applies_when: Always.
refuted_by: Nothing.
parameters:
  SQUEEZE:  # tuned
    value: 0.01
    range: [0.0, 0.03]
    meaning: Metres.
