rule: Pick a thing up after all other goals, and hold it at the height that was given. Know which things are stacked.
applies_when: A thing is to be lifted by a distance, or a stack is spoken of.
refuted_by: The thing is held at another height.
parameters: {}
