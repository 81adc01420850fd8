format_version: 1
cell: cell.yaml
scatter: {low: [0.42, -0.19], high: [0.66, 0.19]}
parts:
  wedge: {mesh: wedge.obj, units: mm, color: [0.2, 0.4, 0.6], taught: false}
  spacer: {cylinder: [0.026, 0.03], color: black, mass: 0.02}
  tile 1: {box: [0.045, 0.045, 0.016], color: white, label: 1, synonyms: [tile, "1"]}
  tile 2: {box: [4.5, 4.5, 1.6], units: cm, color: white, label: 2, synonyms: [tile, "2"]}
tasks:
  fetch:
    instruction: take the $a out of the drawer and put it in the left bin
    draw: {a: &kinds [wedge, spacer], b: *kinds}
    parts: {$b: 2}
    inside: {drawer: {$a: 1}}
    goals: {$a: left bin}
    touching: true
    moved_after: 3.5
  row:
    instruction: lay out the tiles $a and $b in that order on the mat
    draw: {a: &digits [1, 2], b: *digits}
    parts: {tile $a: 1, tile $b: 1}
    rows: {mat: [tile $a, tile $b]}
    piled: true
