# The shop's parts that a suction cup can take, and a carton that is too wide for jaws.
format_version: 1
cell: shop_suction
time_limit: 600
scatter: {low: [0.45, -0.16], high: [0.68, 0.16]}
parts:
  block: {box: [34, 24, 18], units: mm, mass: 0.04}
  hub: {mesh: meshes/hub.stl, units: mm, mass: 0.06}
  angle: {mesh: meshes/angle.stl, units: mm, mass: 0.08}
  carton: {box: [105, 90, 25], units: mm, color: brown, mass: 0.12, porosity: 0.2, taught: false}
tasks:
  one:
    instruction: put the $a in the bin
    draw: {a: &kinds [block, hub, angle], b: *kinds}
    parts: {$a: 1, $b: 1}
    goals: {$a: bin}
  pallet:
    instruction: put the $a on the pallet
    draw: {a: *kinds}
    parts: {$a: 1}
    goals: {$a: pallet}
  lift:
    instruction: lift the $a
    draw: {a: *kinds}
    parts: {$a: 1}
    lifted: [$a]
  turn:
    instruction: rotate the $a 45 degrees to the left
    draw: {a: [block, angle]}
    parts: {$a: 1}
    turned: {$a: {toward: left, by: [0.7, 0.87]}}
  carton:
    instruction: put the brown thing in the bin
    parts: {carton: 1}
    goals: {carton: bin}
  empty:
    instruction: move everything from the tote to the bin
    inside: {tote: {block: 4, hub: 2}}
    piled: true
    goals: {block: bin, hub: bin}
  empty_unknown:
    instruction: empty the tote into the bin
    inside: {tote: {carton: 1}}
    goals: {carton: bin}
