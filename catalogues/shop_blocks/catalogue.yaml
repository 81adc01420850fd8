format_version: 1
source: Views of objects, named by whoever taught them
objects:
  red block:
    crops: red_block-d6d955.webp
    size: [0.0558, 0.0399, 0.04]
    synonyms: [block]
    plans: red_block-d6d955.npz
  blue block:
    crops: blue_block-ca3b9f.webp
    size: [0.0399, 0.0392, 0.04]
    synonyms: [block]
    plans: blue_block-ca3b9f.npz
  pink block:
    crops: pink_block-fa553b.webp
    size: [0.07, 0.0399, 0.04]
    synonyms: [block]
    plans: pink_block-fa553b.npz
