# Tending a machine that has no outputs. Its button starts it if its hood is down.
format_version: 1
cell: shop_press
time_limit: 300
scatter: {low: [0.4, 0.3], high: [0.6, 0.4]}
parts:
  bush: {mesh: meshes/bush.stl, units: mm, mass: 0.04}
fixtures:
  press: {model: fixtures/press.xml, at: [0.52, 0.01], scatter: [0.003, 0.01], taught: false}
machine:
  power: {set: {ready: true}}
  hood switch: {when: {press/hood: [-0.05, 0.02]}, set: {hood_down: true}, momentary: true}
  stroke:
    when: {press/button: [0.0025, 0.005]}
    provided: {hood_down: true}
    set: {ready: false}
    after: 0.1
    lasts: 4
tasks:
  run:
    instruction: run the press once
    joints: {press/hood: {start: 1.0, goal: [-0.02, 0.02]}}
    signals: {ready: {rises: 1, ends: true}}
  tend:
    instruction: tend the press
    inside: {die: {bush: 1}, rack: {bush: 1}}
    counts: {die: {bush: 1}, crate: {bush: 1}}
    seated: {die: 1}
    joints: {press/hood: {start: 0.0, goal: [-0.02, 0.02]}}
    signals: {ready: {rises: 1, ends: true}}
