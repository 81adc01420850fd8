format_version: 1
source: Renders of robosuite (Zhu et al. 2020, MIT licence), seeds 0-11, labelled by the simulator
objects:
  green cube:
    crops: green_cube.webp
    size: [0.05, 0.05, 0.05]
    synonyms: [cube]
  hammer:
    crops: hammer.webp
    size: [0.235, 0.116, 0.038]
    synonyms: []
  pot:
    crops: pot.webp
    size: [0.34, 0.14, 0.14]
    synonyms: []
  red cube:
    crops: red_cube.webp
    size: [0.04, 0.04, 0.04]
    synonyms: [cube]
  round peg:
    crops: round_peg.webp
    size: [0.039, 0.039, 0.13]
    synonyms: [peg]
  square nut:
    crops: square_nut.webp
    size: [0.123, 0.087, 0.02]
    synonyms: [nut]
  square peg:
    crops: square_peg.webp
    size: [0.032, 0.031, 0.13]
    synonyms: [peg]
