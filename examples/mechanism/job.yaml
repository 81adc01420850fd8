# Nothing here says how the hatch is worked. `train` finds that out.
format_version: 1
cell: cell.yaml
scatter: {low: [0.4, 0.3], high: [0.5, 0.4]}
fixtures:
  hatch: {model: hatch.xml, at: [0.58, 0.0], scatter: [0.04, 0.3]}
tasks:
  open:
    instruction: slide the hatch open
    joints: {hatch/lid: {start: 0.0, goal: [0.08, 0.12]}}
