# Machine tending. The mill starts only if it is shut and clamped, and then runs for 3 s.
format_version: 1
cell: shop_mill
time_limit: 600
scatter: {low: [0.45, -0.12], high: [0.68, 0.05]}
parts:
  hub: {mesh: meshes/hub.stl, units: mm, mass: 0.06}
fixtures:
  mill: {model: fixtures/mill.xml, at: [0.5, 0.27], scatter: [0.003, 0.01], taught: false}
machine:
  open switch: {when: {mill/door: [0.19, 0.21]}, set: {door_open: true}, momentary: true}
  shut switch: {when: {mill/door: [-0.01, 0.003]}, set: {door_shut: true}, momentary: true}
  chuck: {when: {clamp: true}, set: {clamped: true}, after: 0.3, momentary: true}
  cycle:
    when: {start: true}
    provided: {door_shut: true, clamped: true}
    set: {busy: true}
    after: 0.2
    lasts: 3
  # Only the goals read this. It pulses for each cycle that finds a part down and the right way up.
  gauge: {when: {busy: true}, seated: [chuck], set: {good_part: true}, lasts: 0.5}
tasks:
  signals:
    instruction: set clamp, wait until clamped is on, pulse start, then wait until busy is off
    signals: {busy: {rises: 1, ends: false}, start: {ends: false}}
  run:
    instruction: run the mill once
    joints: {mill/door: {start: 0.12, goal: [-0.003, 0.003]}}
    signals: {busy: {rises: 1, ends: false}, start: {ends: false}}
  tend:
    instruction: tend the mill
    inside: {chuck: {hub: 1}, infeed: {hub: 1}}
    counts: {chuck: {hub: 1}, outfeed: {hub: 1}}
    seated: {chuck: 1}
    joints: {mill/door: {start: 0.0, goal: [-0.003, 0.003]}}
    signals: {busy: {rises: 1, ends: false}, good_part: {rises: 1}, start: {ends: false}}
  five:
    instruction: tend the mill five times
    inside: {chuck: {hub: 1}, infeed: {hub: 5}}
    counts: {chuck: {hub: 1}, outfeed: {hub: 5}}
    seated: {chuck: 1}
    joints: {mill/door: {start: 0.0, goal: [-0.003, 0.003]}}
    signals: {busy: {rises: 5, ends: false}, good_part: {rises: 5}, start: {ends: false}}
  upside_down:
    instruction: tend the mill
    inside: {infeed: {hub: 1}}
    starts: {hub: upside down}
    seated: {chuck: 1}
    poses: {hub: {rests: right way up}}
    signals: {busy: {rises: 1, ends: false}, good_part: {rises: 1}, start: {ends: false}}
  batch:
    instruction: tend the mill until the infeed is empty
    inside: {infeed: {hub: 2}}
    counts: {outfeed: {hub: 2}}
    signals: {busy: {rises: 2, ends: false}, good_part: {rises: 2}, start: {ends: false}}
