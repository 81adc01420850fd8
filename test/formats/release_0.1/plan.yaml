format_version: 1
scenes: ["libero_90:46", "robosuite:cube_lift"]
memory: default
cerebellum_rounds: 2
brain_rounds: 0
rollouts: 4
proposals: 2
max_pairs: 30
seed: 5
randomization: {format_version: 1, same_every_episode: true, ranges: {delay: 0.02, Servo-Gain: [0.8, 1.2]}}
proposer: model
verifier: none
governor: mine:Governor
executor: model
recall: brain
models:
  default: small@http://127.0.0.1:8080/v1
  evaluator: {base_url: "http://127.0.0.1:8081/v1", images: false}
  prompts: prompts
  replay: calls
curve_states: [22]
videos: 1
budget: {episodes: 500, minutes: 7.5, tokens: 20000}
