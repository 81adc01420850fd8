format_version: 1
scenes: ['libero_90:48']
memory: starter
cerebellum_rounds: 1
brain_rounds: 0
rollouts: 1
proposals: 3
max_pairs: 60
seed: 0
proposer: search
verifier: toy:Verifier
governor: paired
executor: auto
recall: all
models: {prompts: '', replay: ''}
curve_states: [20]
videos: 1
budget: {tokens: 1000000}
