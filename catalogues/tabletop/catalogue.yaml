format_version: 1
source: Views of objects, named by whoever taught them
objects:
  bracket:
    crops: bracket-7b3de4.webp
    size: [0.0423, 0.0275, 0.03]
    synonyms: []
    plans: bracket-7b3de4.npz
  nut:
    crops: nut-4c4858.webp
    size: [0.0408, 0.0358, 0.018]
    synonyms: []
    plans: nut-4c4858.npz
  spacer:
    crops: spacer-239a31.webp
    size: [0.0259, 0.0252, 0.0293]
    synonyms: []
    plans: spacer-239a31.npz
  clip:
    crops: clip-d6fd93.webp
    size: [0.0499, 0.0177, 0.016]
    synonyms: []
    plans: clip-d6fd93.npz
  small block:
    crops: small_block-e22f00.webp
    size: [0.0238, 0.0225, 0.024]
    synonyms: [block]
    plans: small_block-e22f00.npz
  large block:
    crops: large_block-3bf156.webp
    size: [0.038, 0.0374, 0.038]
    synonyms: [block]
    plans: large_block-3bf156.npz
  tile 1:
    crops: tile_1-259998.webp
    size: [0.045, 0.0444, 0.0161]
    synonyms: [tile, '1']
    plans: tile_1-259998.npz
  tile 2:
    crops: tile_2-f40190.webp
    size: [0.045, 0.0444, 0.0161]
    synonyms: [tile, '2']
    plans: tile_2-f40190.npz
  tile 3:
    crops: tile_3-1d3842.webp
    size: [0.045, 0.0444, 0.0161]
    synonyms: [tile, '3']
    plans: tile_3-1d3842.npz
  tile 4:
    crops: tile_4-56ddc2.webp
    size: [0.045, 0.0444, 0.0161]
    synonyms: [tile, '4']
    plans: tile_4-56ddc2.npz
  tile 5:
    crops: tile_5-041cbe.webp
    size: [0.045, 0.0444, 0.0161]
    synonyms: [tile, '5']
    plans: tile_5-041cbe.npz
  tile 7:
    crops: tile_7-79123d.webp
    size: [0.045, 0.0444, 0.0161]
    synonyms: [tile, '7']
    plans: tile_7-79123d.npz
  tile 0:
    crops: tile_0-24cd72.webp
    size: [0.045, 0.0444, 0.0161]
    synonyms: [tile, '0']
    plans: tile_0-24cd72.npz
  tile 6:
    crops: tile_6-03db85.webp
    size: [0.045, 0.0444, 0.0161]
    synonyms: [tile, '6']
    plans: tile_6-03db85.npz
  tile 8:
    crops: tile_8-33b25a.webp
    size: [0.045, 0.0444, 0.0161]
    synonyms: [tile, '8']
    plans: tile_8-33b25a.npz
  tile 9:
    crops: tile_9-ffb04f.webp
    size: [0.045, 0.0444, 0.0161]
    synonyms: [tile, '9']
    plans: tile_9-ffb04f.npz
  tile plus:
    crops: tile_plus-9fe0fd.webp
    size: [0.045, 0.0444, 0.0161]
    synonyms: [tile, plus, plus sign]
    plans: tile_plus-9fe0fd.npz
  tile minus:
    crops: tile_minus-0e0943.webp
    size: [0.045, 0.0444, 0.0161]
    synonyms: [tile, minus, minus sign]
    plans: tile_minus-0e0943.npz
  tile equals:
    crops: tile_equals-9a858f.webp
    size: [0.045, 0.0444, 0.0161]
    synonyms: [tile, equals, equals sign]
    plans: tile_equals-9a858f.npz
