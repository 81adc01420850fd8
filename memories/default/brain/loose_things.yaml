rule: Tell the things that can be picked up from places and furniture, and say where each lies.
applies_when: Work on a set chooses its next part.
refuted_by: A bin is taken for a part, or a part that lies in a bin is sorted again.
