rule: After a failure, lower what is still in the hand where it came from, and let go.
applies_when: A move has failed, and the jaws may hold something.
refuted_by: The thing falls from a height, or is still held.
