format_version: 1
source: Views of objects, named by whoever taught them
objects:
  bracket:
    crops: bracket-cb0030.webp
    size: [0.0421, 0.0274, 0.03]
    synonyms: []
    plans: bracket-cb0030.npz
  nut:
    crops: nut-a10bec.webp
    size: [0.0408, 0.0358, 0.018]
    synonyms: []
    plans: nut-a10bec.npz
  spacer:
    crops: spacer-8fa737.webp
    size: [0.0259, 0.0253, 0.03]
    synonyms: []
    plans: spacer-8fa737.npz
  clip:
    crops: clip-76084c.webp
    size: [0.0499, 0.0177, 0.016]
    synonyms: []
    plans: clip-76084c.npz
  small block:
    crops: small_block-eebdcb.webp
    size: [0.0238, 0.0225, 0.024]
    synonyms: [block]
    plans: small_block-eebdcb.npz
  large block:
    crops: large_block-e3b23c.webp
    size: [0.038, 0.0374, 0.038]
    synonyms: [block]
    plans: large_block-e3b23c.npz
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
