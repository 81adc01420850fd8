rule: Before a task ends, measure from near how high each seat is filled, whatever was felt.
applies_when: A part has been set in a pocket, on a peg or on a cell.
refuted_by: A part on a rim is taken to be seated, or one that is seated is not.
