rule: Measure a thing along any level direction, taking its outline to be round at the corners.
applies_when: The thing stands upright.
refuted_by: Things that were measured to fit side by side touch.
parameters: {}
