# Machined parts in heaps, kits and pallets. docs/reference/configuration.md has the keys.
format_version: 1
cell: shop
time_limit: 600
scatter: {low: [0.45, -0.16], high: [0.68, 0.16]}
parts:
  pin: {mesh: meshes/pin.stl, units: mm, mass: 0.075}
  bush: {mesh: meshes/bush.stl, units: mm, mass: 0.08}
  shim: {box: [40, 26, 3], units: mm, mass: 0.025, taught: false}
  block: {box: [34, 24, 18], units: mm, mass: 0.04}
  hub: {mesh: meshes/hub.stl, units: mm, mass: 0.06}
  angle: {mesh: meshes/angle.stl, units: mm, mass: 0.08}
tasks:
  one:
    instruction: put the $a in the bin
    draw: {a: [pin, bush, block, hub, angle]}
    parts: {$a: 1}
    goals: {$a: bin}
  kit:
    instruction: put two pins, a $a, a $b and a $c in the kit tray
    draw: {a: &singles [bush, block, hub, angle], b: *singles, c: *singles}
    parts: {pin: 3, $a: 2, $b: 1, $c: 1}
    counts: {kit tray: {pin: 2, $a: 1, $b: 1, $c: 1}}
    seated: {kit tray: 5}
  pocket:
    instruction: put the $a in the kit tray
    draw: {a: [pin, bush, block, hub, angle]}
    parts: {$a: 1}
    seated: {kit tray: 1}
  wrong_way_up:
    instruction: put the hub in the kit tray
    parts: {hub: 1}
    starts: {hub: upside down}
    seated: {kit tray: 1}
    poses: {hub: {rests: right way up}}
  stand_up:
    instruction: stand the pin up
    parts: {pin: 1}
    poses: {pin: {rests: upright}}
  flip:
    instruction: turn the block over
    parts: {block: 1}
    poses: {block: {flipped: true}}
  unpack:
    instruction: take the bush out of the kit tray and put it in the left tray
    inside: {kit tray: {bush: 1}}
    goals: {bush: left tray}
  unpack_sunken:
    instruction: take the pin out of the kit tray and put it in the left tray
    inside: {kit tray: {pin: 1}}
    goals: {pin: left tray}
  heap:
    instruction: move everything from the tote to the bin
    inside: {tote: {pin: 4, bush: 3, shim: 3, block: 4, hub: 3, angle: 3}}
    piled: true
    goals: {pin: bin, bush: bin, shim: bin, block: bin, hub: bin, angle: bin}
  small_heap:
    instruction: empty the tote into the bin
    inside: {tote: {shim: 1, hub: 1}}
    piled: true
    goals: {shim: bin, hub: bin}
  sort_pile:
    instruction: put all the hubs in the left tray and the rest in the right tray
    stacked: [[block, block, block, hub]]
    goals: {hub: left tray, block: right tray}
  sort_heap:
    instruction: put all the pins and hubs from the tote in the left tray and the rest in the right tray
    inside: {tote: {pin: 2, hub: 1, bush: 1, block: 1, angle: 1}}
    piled: true
    goals: {pin: left tray, hub: left tray, bush: right tray, block: right tray, angle: right tray}
