rule: Find the stance that the words stand for, and tip the part toward it one grasp at a time, looking in between.
applies_when: A part is to stand, lie, or have another side up.
refuted_by: It ends on another side.
