format_version: 1
source: Renders of LIBERO-90 (Liu et al. 2023, MIT licence), states 0-5, labelled by the simulator
objects:
  black bowl:
    crops: black_bowl.webp
    size: [0.111, 0.11, 0.051]
    synonyms: [bowl]
  alphabet soup:
    crops: alphabet_soup.webp
    size: [0.066, 0.066, 0.092]
    synonyms: []
  basket:
    crops: basket.webp
    size: [0.172, 0.16, 0.154]
    synonyms: []
  black book:
    crops: black_book.webp
    size: [0.113, 0.03, 0.141]
    synonyms: [book]
  butter:
    crops: butter.webp
    size: [0.077, 0.039, 0.024]
    synonyms: []
  frying pan:
    crops: frying_pan.webp
    size: [0.337, 0.204, 0.054]
    synonyms: [pan]
  chocolate pudding:
    crops: chocolate_pudding.webp
    size: [0.083, 0.049, 0.04]
    synonyms: []
  cream cheese:
    crops: cream_cheese.webp
    size: [0.083, 0.042, 0.03]
    synonyms: [cream cheese box]
  caddy:
    crops: caddy.webp
    size: [0.439, 0.149, 0.176]
    synonyms: [desk caddy]
  stove:
    crops: stove.webp
    size: [0.19, 0.19, 0.03]
    synonyms: []
  ketchup:
    crops: ketchup.webp
    size: [0.062, 0.039, 0.159]
    synonyms: []
  microwave:
    crops: microwave.webp
    size: [0.456, 0.395, 0.207]
    synonyms: []
  milk:
    crops: milk.webp
    size: [0.055, 0.053, 0.153]
    synonyms: []
  moka pot:
    crops: moka_pot.webp
    size: [0.132, 0.078, 0.153]
    synonyms: []
  salad dressing:
    crops: salad_dressing.webp
    size: [0.062, 0.037, 0.158]
    synonyms: []
  orange juice:
    crops: orange_juice.webp
    size: [0.054, 0.053, 0.154]
    synonyms: []
  plate:
    crops: plate.webp
    size: [0.137, 0.136, 0.019]
    synonyms: []
  white mug:
    crops: white_mug.webp
    size: [0.119, 0.095, 0.12]
    synonyms: [mug]
  red mug:
    crops: red_mug.webp
    size: [0.117, 0.089, 0.145]
    synonyms: [mug]
  tomato sauce:
    crops: tomato_sauce.webp
    size: [0.066, 0.066, 0.092]
    synonyms: []
  white bowl:
    crops: white_bowl.webp
    size: [0.084, 0.082, 0.035]
    synonyms: [bowl]
  white cabinet:
    crops: white_cabinet.webp
    size: [0.373, 0.256, 0.227]
    synonyms: [cabinet]
  yellow and white mug:
    crops: yellow_and_white_mug.webp
    size: [0.127, 0.102, 0.11]
    synonyms: [mug]
  wine bottle:
    crops: wine_bottle.webp
    size: [0.043, 0.041, 0.158]
    synonyms: []
  wine rack:
    crops: wine_rack.webp
    size: [0.27, 0.266, 0.344]
    synonyms: []
  wooden cabinet:
    crops: wooden_cabinet.webp
    size: [0.256, 0.222, 0.227]
    synonyms: [cabinet]
  tray:
    crops: tray.webp
    size: [0.297, 0.165, 0.094]
    synonyms: [wooden tray]
  shelf:
    crops: shelf.webp
    size: [0.35, 0.191, 0.223]
    synonyms: [cabinet shelf]
  yellow book:
    crops: yellow_book.webp
    size: [0.101, 0.027, 0.126]
    synonyms: [book]
