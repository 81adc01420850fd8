# Coloured blocks to push, turn, lift and stack. docs/reference/configuration.md has the keys.
format_version: 1
cell: shop_blocks
scatter: {low: [0.38, -0.17], high: [0.52, 0.17]}
parts:
  red block: {box: [0.056, 0.04, 0.04], color: red, synonyms: [block]}
  blue block: {box: [0.04, 0.04, 0.04], color: blue, synonyms: [block]}
  pink block: {box: [0.07, 0.04, 0.04], color: pink, synonyms: [block]}
tasks:
  push:
    instruction: push the $a block to the $side
    draw: &sided {a: &colors [red, blue, pink], side: [left, right]}
    parts: &blocks {red block: 1, blue block: 1, pink block: 1}
    shifted: {$a block: {toward: $side, by: [0.1, 0.3], stray: 0.04}}
  push_by:
    instruction: push the $a block 6 cm to the $side
    draw: {a: *colors, side: [left, right, front, back]}
    parts: {$a block: 1}
    shifted: {$a block: {toward: $side, by: [0.05, 0.07], stray: 0.015}}
  push_blocked:
    instruction: push the red block 8 cm to the left
    placed: [{name: red block, at: [0.45, 0.04]}, {name: blue block, at: [0.45, -0.04]}]
    jitter: [0.02, 0.3]
    unmoved: [red block, blue block]
  into_drawer:
    instruction: push the $a block into the drawer
    draw: {a: *colors}
    parts: {$a block: 1}
    joints: {drawer/slide: {start: 0.14}}
    goals: {$a block: drawer}
  rotate:
    instruction: rotate the $a block to the $side
    draw: *sided
    parts: *blocks
    turned: {$a block: {toward: $side, by: [1.4, 1.75]}}
  rotate_by:
    instruction: rotate the $a block 30 degrees to the $side
    draw: *sided
    parts: {$a block: 1}
    turned: {$a block: {toward: $side, by: [0.44, 0.61]}}
  lift:
    instruction: lift the $a block
    draw: &one {a: *colors}
    parts: *blocks
    raised: &up {$a block: [0.05, 0.5]}
  lift_by:
    instruction: lift the $a block by 15 cm
    draw: *one
    parts: *blocks
    raised: {$a block: [0.14, 0.16]}
  lift_from_shelf:
    instruction: lift the $a block off the shelf
    draw: &three {a: *colors, b: *colors, c: *colors}
    parts: &rest {$b block: 1, $c block: 1}
    inside: {shelf: {$a block: 1}}
    raised: *up
  lift_from_drawer:
    instruction: lift the $a block out of the drawer
    draw: *three
    parts: {$b block: 1}
    inside: {drawer: {$a block: 1}}
    joints: {drawer/slide: {start: 0.14}}
    raised: *up
  stack:
    instruction: stack the $a block on the $b block
    draw: *three
    parts: *blocks
    towers: [{parts: [$b block, $a block]}]
  stack_any:
    instruction: stack the blocks
    parts: *blocks
    towers: [{parts: [red block, blue block, pink block], any_of: 2}]
  unstack:
    instruction: take the stack apart
    draw: *three
    stacked: [[$b block, $a block]]
    on_table: [$a block]
  press:
    instruction: press the button
    presses: {button: 1}
  unstack_and_press:
    instruction: take the top block off the stack, then press the button
    stacked: [[blue block, red block]]
    on_table: [red block]
    presses: {button: 1}
  turn_and_push:
    instruction: rotate the blue block to the left, then push the red block to the right
    parts: {red block: 1, blue block: 1}
    turned: {blue block: {toward: left, by: [1.4, 1.75]}}
    shifted: {red block: {toward: right, by: [0.1, 0.3], stray: 0.04}}
