format_version: 1
source: Views of objects, named by whoever taught them
objects:
  red bar:
    crops: red_bar-e60eef.webp
    size: [0.0587, 0.0275, 0.025]
    synonyms: [bar, '010']
    plans: red_bar-e60eef.npz
  "\xE9crou":
    crops: "\xE9crou-e60eef.webp"
    size: [0.0587, 0.0275, 0.025]
    synonyms: ['no']
    plans: "\xE9crou-e60eef.npz"
  box:
    crops: box.webp
    size: [0.1, 0.06, 0.045]
    synonyms: [case]
    shape:
      surfaces: box.npz
      fixed: true
      joints:
        lid:
          kind: hinge
          axis: [0.0, 1.0, 0.0]
          pivot: [0.0, 0.0, 0.045]
          travel: 1.5
      parts:
        lid handle:
          center: [0.1, 0.03, 0.05]
          size: [0.01, 0.04, 0.01]
          facing: [1.0, 0.0, 0.0]
          link: lid
