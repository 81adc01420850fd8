# The shop's pallet, with room on the table for the 24 blocks that fill it.
format_version: 1
cell: shop
time_limit: 900
scatter: {low: [0.44, -0.18], high: [0.73, 0.18]}
parts:
  block: {box: [34, 24, 18], units: mm, mass: 0.04}
tasks:
  full:
    instruction: put all the blocks on the pallet
    parts: {block: 24}
    seated: {pallet: 24}
  second_layer:
    instruction: put all the blocks on the pallet
    parts: {block: 2}
    inside: {pallet: {block: 11}}
    seated: {pallet: 13}
  two:
    instruction: put the blocks on the pallet
    parts: {block: 2}
    seated: {pallet: 2}
  pattern:
    instruction: put the blocks on the pallet in 2 rows of 2
    parts: {block: 2}
    goals: {block: pallet}
  unload:
    instruction: move all the blocks from the pallet to the bin
    inside: {pallet: {block: 3}}
    goals: {block: bin}
