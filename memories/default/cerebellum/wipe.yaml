rule: Cover marks with overlapping strokes, under a steady force. With no force sensor, go a little deeper
  on each pass.
applies_when: The tool is a flat pad, and the marks are on the work surface.
refuted_by: Marks are left where the pad has been.
parameters:
  PRESS:
    value: 15.0
    range: [4.0, 40.0]
    meaning: Newtons with which the pad bears on the surface.
    helps: [not_pressed, left_marks]
  BAND:
    value: 0.09
    range: [0.04, 0.12]
    meaning: Metres between strokes.
    helps: [left_marks]
  STROKE_SPEED:
    value: 0.3
    range: [0.1, 0.6]
    meaning: Share of full speed along a stroke.
    helps: [left_marks]
  SINK:
    value: 0.003
    range: [0.001, 0.006]
    meaning: 'With no force sensor: metres below the surface that each pass adds.'
    helps: [not_pressed]
