# The run behind the learning figures in docs/results.md: 16 LIBERO-90 tasks of eight families.
format_version: 1
scenes:
  - libero_90:7   # drawer
  - libero_90:20  # knob
  - libero_90:39
  - libero_90:44
  - libero_90:30  # plate
  - libero_90:65
  - libero_90:31  # cabinet top
  - libero_90:46  # basket
  - libero_90:52
  - libero_90:55  # tray
  - libero_90:69  # beside
  - libero_90:70
  - libero_90:76
  - libero_90:73  # caddy
  - libero_90:78
  - libero_90:81
keep: []  # only these tasks are guarded, with no survey of the suite's others
regression_pairs: 0  # only a task that loses an episode gets fresh pairs
rollouts: 2
curve_states: [30, 31]
videos: 0
budget: {episodes: 500}
