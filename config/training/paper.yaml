# The Skill2Real experiment: from nothing, with a model in every role. See docs/how-to/language-models.md.
# With no --tasks it trains on all of LIBERO-90. The models named here are our choice.
format_version: 1
memory: empty
cerebellum_rounds: 3
brain_rounds: 4
rollouts: 5
proposer: model
verifier: model
governor: model
executor: model
models:
  default: anthropic:claude-opus-5-5
  evaluator: anthropic:claude-sonnet-5-5  # measures every checkpoint, and takes no other part
budget:
  tokens: 5000000  # a guard, far below what all of LIBERO-90 needs; raise it with --max-tokens
