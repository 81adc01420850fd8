rule: A joint is worked if its handle is seen well along its travel, or near its start.
applies_when: Something is to be opened, shut, or switched on or off.
refuted_by: It says yes while the joint is part of the way.
parameters: {}
