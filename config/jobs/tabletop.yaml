# Jobs like Skill2Real's real-world tasks. docs/reference/configuration.md has the keys.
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
tasks:
  pick_and_place:
    instruction: put the $a in the $bin
    draw:
      a: &kinds [bracket, nut, spacer, clip, small block, large block]
      b: *kinds
      c: *kinds
      bin: [left bin, right bin, tray]
    parts: {$a: 1, $b: 1, $c: 1}
    goals: {$a: $bin}
  sort:
    instruction: put all the ${a}s in the $bin and the rest in the $other
    draw: {a: *kinds, b: *kinds, c: *kinds, bin: &bins [left bin, right bin], other: *bins}
    parts: {$a: 3, $b: 2, $c: 1}
    goals: {$a: $bin, $b: $other, $c: $other}
  tiles:
    instruction: lay out the tiles $a, $b and $c in that order on the mat
    draw: {a: &digits ["1", "2", "3", "4", "5", "7"], b: *digits, c: *digits, d: *digits}
    parts: {tile $a: 1, tile $b: 1, tile $c: 1, tile $d: 1}
    rows: {mat: [tile $a, tile $b, tile $c]}
  fetch:
    instruction: take the $a out of the drawer and put it in the $bin
    draw: {a: *kinds, b: *kinds, c: *kinds, bin: [left bin, right bin, tray]}
    parts: {$c: 1}
    inside: {drawer: {$a: 1, $b: 1}}
    goals: {$a: $bin}
  equation:
    instruction: complete the equation
    draw:
      a: &any ["0", "1", "2", "3", "4", "5", "6", "7", "8", "9"]
      b: *any
      c: *any
      d: *any
      e: *any
      sign: [plus, minus]
    such_that: $a $sign $b = $c
    lined_up: {mat: [tile $a, tile $sign, tile $b, tile equals, _]}
    parts: {tile $c: 1, tile $d: 1, tile $e: 1}
    rows: {mat: [tile $a, tile $sign, tile $b, tile equals, tile $c]}
  make:
    instruction: make $n with two tiles
    draw: {a: *any, b: *any, c: *any, d: *any, n: [3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15]}
    such_that: $a + $b = $n
    parts: {tile $a: 1, tile $b: 1, tile $c: 1, tile $d: 1}
    sums: {mat: {total: $n, count: 2}}
