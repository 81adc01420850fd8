# What else work on sets must cope with, in the tabletop cell. The twelve are as tabletop's sort.
format_version: 1
cell: tabletop
scatter: {low: [0.42, -0.19], high: [0.66, 0.19]}
parts:
  bracket: {mesh: meshes/bracket.stl, units: mm, color: grey}
  nut: {mesh: meshes/nut.obj, units: mm, color: yellow, mass: 0.04}
  spacer: {cylinder: [0.026, 0.03], color: black, mass: 0.02}
  clip: {box: [0.05, 0.018, 0.016], color: blue, mass: 0.01}
  small block: {box: [0.024, 0.024, 0.024], color: red, mass: 0.02, synonyms: [block]}
  large block: {box: [0.038, 0.038, 0.038], color: red, synonyms: [block]}
  tile 1: {box: [0.045, 0.045, 0.016], color: white, label: 1, synonyms: [tile, "1"]}
  tile 2: {box: [0.045, 0.045, 0.016], color: white, label: 2, synonyms: [tile, "2"]}
  tile 3: {box: [0.045, 0.045, 0.016], color: white, label: 3, synonyms: [tile, "3"]}
  tile 4: {box: [0.045, 0.045, 0.016], color: white, label: 4, synonyms: [tile, "4"]}
  tile 5: {box: [0.045, 0.045, 0.016], color: white, label: 5, synonyms: [tile, "5"]}
  tile 7: {box: [0.045, 0.045, 0.016], color: white, label: 7, synonyms: [tile, "7"]}
  tile 0: {box: [0.045, 0.045, 0.016], color: white, label: 0, synonyms: [tile, "0"]}
  tile 6: {box: [0.045, 0.045, 0.016], color: white, label: 6, underlined: true, synonyms: [tile, "6"]}
  tile 8: {box: [0.045, 0.045, 0.016], color: white, label: 8, synonyms: [tile, "8"]}
  tile 9: {box: [0.045, 0.045, 0.016], color: white, label: 9, underlined: true, synonyms: [tile, "9"]}
  tile plus: {box: [0.045, 0.045, 0.016], color: white, label: "+", synonyms: [tile, plus, plus sign]}
  tile minus: {box: [0.045, 0.045, 0.016], color: white, label: "-", synonyms: [tile, minus, minus sign]}
  tile equals: {box: [0.045, 0.045, 0.016], color: white, label: "=", synonyms: [tile, equals, equals sign]}
  tile K: {box: [0.045, 0.045, 0.016], color: white, label: K, taught: false}
  red peg: {cylinder: [0.026, 0.024], color: red, taught: false}
  green bar: {box: [0.06, 0.025, 0.02], color: green, taught: false}
tasks:
  twelve:
    instruction: put all the ${a}s in the $bin and the rest in the $other
    draw:
      a: &kinds [bracket, nut, spacer, clip, small block, large block]
      b: *kinds
      c: *kinds
      bin: &bins [left bin, right bin]
      other: *bins
    parts: {$a: 6, $b: 4, $c: 2}
    goals: {$a: $bin, $b: $other, $c: $other}
  colour:
    instruction: Sort the parts by colour into the left bin and the right bin.
    parts: {clip: 2, small block: 1, large block: 1}
    goals: {clip: left bin, small block: right bin, large block: right bin}
  size:
    instruction: Move each big red part to the $bin, and everything else except the nuts to the tray
    draw: {bin: *bins}
    parts: {large block: 2, small block: 1, nut: 1}
    goals: {large block: $bin, small block: tray}
  strangers:
    instruction: keep putting parts in the $bin until none remain
    draw: {bin: *bins}
    parts: {small block: 1, tile 3: 1, tile K: 1, red peg: 1, green bar: 1}
    goals: {small block: $bin, tile 3: $bin}
  touching:
    instruction: put every $a in the left bin and the others in the right bin
    draw: {a: *kinds, b: *kinds}
    parts: {$a: 2, $b: 2}
    touching: true
    goals: {$a: left bin, $b: right bin}
  full:
    instruction: put the nuts in the tray and all the clips in the cup
    parts: {nut: 1, clip: 2}
    inside: {cup: {large block: 1}}
    goals: {nut: tray}
  moved:
    instruction: put all the ${a}s in the left bin and the rest in the right bin
    draw: {a: *kinds, b: *kinds}
    parts: {$a: 2, $b: 1}
    moved_after: 1.5
    goals: {$a: left bin, $b: right bin}
  empty_drawer:
    instruction: take everything out of the drawer and put it in the tray
    draw: {a: *kinds, b: *kinds, c: *kinds}
    parts: {$c: 1}
    inside: {drawer: {$a: 1, $b: 1}}
    goals: {$a: tray, $b: tray}
  open_first:
    instruction: open the drawer and put the $a in the tray
    draw: {a: *kinds}
    inside: {drawer: {$a: 1}}
    goals: {$a: tray}
  row:
    instruction: Arrange $a, $b, $a on the mat, from left to right.
    draw: {a: &digits ["1", "2", "3", "4", "5", "7"], b: *digits}
    parts: {tile $a: 2, tile $b: 1}
    rows: {mat: [tile $a, tile $b, tile $a]}
  pile:
    instruction: put all the ${a}s in the left bin and the rest in the right bin
    draw: {a: *kinds, b: *kinds}
    parts: {$a: 3, $b: 3}
    piled: true
    goals: {$a: left bin, $b: right bin}
  other_kind:
    instruction: put the other blocks in the right bin and the large blocks in the left bin
    parts: {large block: 1, small block: 1, nut: 1}
    goals: {large block: left bin, small block: right bin}
  two_places:
    instruction: take a $a and put it in the left bin and the $b in the right bin
    draw: {a: *kinds, b: *kinds}
    parts: {$a: 1, $b: 1}
    goals: {$a: left bin, $b: right bin}
  counted:
    instruction: put two ${a}s in the left bin
    draw: {a: *kinds}
    parts: {$a: 2}
    goals: {$a: left bin}
  short_row:
    instruction: line up tiles $a and $b on the mat
    draw: {a: *digits, b: *digits}
    parts: {tile $a: 1, tile $b: 1}
    rows: {mat: [tile $a, tile $b]}
  pick_up:
    instruction: pick up the $a
    draw: {a: *kinds, b: *kinds}
    parts: {$a: 1, $b: 1}
    lifted: [$a]
  kit:
    instruction: put two ${a}s and a $b in the tray
    draw: {a: *kinds, b: *kinds}
    parts: {$a: 3, $b: 2}
    counts: {tray: {$a: 2, $b: 1}}
  missing_term:
    instruction: complete the equation
    draw:
      a: &any ["0", "1", "2", "3", "4", "5", "6", "7", "8", "9"]
      b: *any
      c: *any
      d: *any
      sign: [plus, minus]
    such_that: $a $sign $b = $c
    lined_up: {mat: [tile $a, tile $sign, _, tile equals, tile $c]}
    parts: {tile $b: 1, tile $d: 1}
    rows: {mat: [tile $a, tile $sign, tile $b, tile equals, tile $c]}
  leftmost:
    instruction: put the leftmost red part in the $bin
    draw: {a: &reds [small block, large block], b: *reds, bin: *bins}
    lined_up: {mat: [clip, $a, _, $b]}
    goals: {$a: $bin}
  between:
    instruction: move the part between the $a and the $c to the $bin
    draw: {a: *kinds, b: *kinds, c: *kinds, bin: *bins}
    lined_up: {mat: [$a, $b, $c]}
    goals: {$b: $bin}
