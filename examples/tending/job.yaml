# A scripted machine. It starts only with its door shut, and then runs for 3 s.
format_version: 1
cell: cell.yaml
scatter: {low: [0.4, -0.2], high: [0.6, 0.0]}
fixtures:
  mill: {model: mill.xml, at: [0.6, 0.34]}
machine:
  door switch: {when: {mill/door: [0.12, 0.14]}, set: {door_open: true}, momentary: true}
  chuck: {when: {clamp: true}, set: {clamped: true}, after: 0.5, momentary: true}
  cycle: {when: {start: true}, provided: {mill/door: [0, 0.005]}, set: {busy: true}, lasts: 3}
tasks:
  cycle:
    instruction: pulse start, then wait until busy is off
    signals: {busy: {rises: 1, ends: false}, start: {ends: false}}
  door_left_open:
    instruction: shut the mill and run it once
    joints: {mill/door: {start: 0.13, goal: [0, 0.005]}}
    signals: {busy: {rises: 1, ends: false}, start: {ends: false}}
