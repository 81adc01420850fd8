rule: A phrase may name a taught part of a thing. If it names none, use the part that is usual for the job.
applies_when: The thing is in view, and its parts were taught.
refuted_by: The robot goes for another part than the one that was named.
parameters: {}
