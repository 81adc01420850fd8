format_version: 1
source: Renders of LIBERO-90 (Liu et al. 2023, MIT licence), states 0-1 and shuffled, labelled by the
  simulator
objects:
  black bowl:
    crops: black_bowl.webp
    size: [0.111, 0.11, 0.051]
    synonyms: [bowl]
  alphabet soup:
    crops: alphabet_soup.webp
    size: [0.066, 0.066, 0.092]
    synonyms: [soup]
  basket:
    crops: basket.webp
    size: [0.172, 0.16, 0.154]
    synonyms: []
    shape:
      surfaces: basket.npz
      fixed: false
      joints: {}
      parts:
        inside:
          center: [0.002, 0.0, 0.0828]
          size: [0.128, 0.118, 0.124]
          facing: [0.0, 0.0, 1.0]
          link: body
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
    synonyms: [pan, skillet]
    shape:
      surfaces: frying_pan.npz
      fixed: false
      joints: {}
      parts:
        inside:
          center: [0.005, 0.0, 0.0267]
          size: [0.16, 0.16, 0.03]
          facing: [0.0, 0.0, 1.0]
          link: body
        handle:
          center: [0.193, 0.0, 0.0427]
          size: [0.134, 0.026, 0.03]
          facing: [0.0, 0.0, 1.0]
          link: body
  chocolate pudding:
    crops: chocolate_pudding.webp
    size: [0.083, 0.048, 0.04]
    synonyms: [pudding]
  cream cheese:
    crops: cream_cheese.webp
    size: [0.083, 0.042, 0.03]
    synonyms: [cream cheese box, cheese]
  caddy:
    crops: caddy.webp
    size: [0.439, 0.149, 0.176]
    synonyms: [desk caddy, organizer]
    shape:
      surfaces: caddy.npz
      fixed: true
      joints: {}
      parts:
        left compartment:
          center: [0.0, 0.14, 0.0904]
          size: [0.126, 0.129, 0.154]
          facing: [0.0, 0.0, 1.0]
          link: body
        right compartment:
          center: [0.0, -0.139, 0.0904]
          size: [0.126, 0.129, 0.154]
          facing: [0.0, 0.0, 1.0]
          link: body
        back compartment:
          center: [0.0325, 0.002, 0.0904]
          size: [0.061, 0.129, 0.154]
          facing: [0.0, 0.0, 1.0]
          link: body
        front compartment:
          center: [-0.0345, 0.002, 0.0554]
          size: [0.057, 0.129, 0.084]
          facing: [0.0, 0.0, 1.0]
          link: body
  stove:
    crops: stove.webp
    size: [0.19, 0.19, 0.03]
    synonyms: [burner, cooktop]
    shape:
      surfaces: stove.npz
      fixed: true
      joints:
        knob:
          kind: hinge
          axis: [0.0, 0.0, 1.0]
          pivot: [0.0, 0.0, 0.005]
          travel: 2.1
      parts:
        top:
          center: [0.15, 0.0, 0.031]
          size: [0.15, 0.15, 0.0]
          facing: [0.0, 0.0, 1.0]
          link: body
        knob:
          center: [-0.005, 0.001, 0.037]
          size: [0.088, 0.024, 0.036]
          facing: [0.0, 0.0, 1.0]
          link: knob
  ketchup:
    crops: ketchup.webp
    size: [0.06, 0.039, 0.159]
    synonyms: []
  microwave:
    crops: microwave.webp
    size: [0.457, 0.405, 0.207]
    synonyms: [microwave oven]
    shape:
      surfaces: microwave.npz
      fixed: true
      joints:
        door:
          kind: hinge
          axis: [0.0, 0.0, -1.0]
          pivot: [-0.1725, -0.088, 0.0958]
          travel: 2.094
      parts:
        top:
          center: [0.0, 0.01, 0.1868]
          size: [0.33, 0.2, 0.0]
          facing: [0.0, 0.0, 1.0]
          link: body
        inside:
          center: [-0.04, -0.004, 0.0958]
          size: [0.206, 0.168, 0.144]
          facing: [0.0, -1.0, 0.0]
          link: body
        door:
          center: [-0.043, -0.102, 0.0958]
          size: [0.26, 0.026, 0.184]
          facing: [0.0, -1.0, 0.0]
          link: door
        door handle:
          center: [0.065, -0.143, 0.0958]
          size: [0.02, 0.02, 0.15]
          facing: [0.0, -1.0, 0.0]
          link: door
  milk:
    crops: milk.webp
    size: [0.055, 0.053, 0.153]
    synonyms: []
  moka pot:
    crops: moka_pot.webp
    size: [0.132, 0.078, 0.153]
    synonyms: [pot, coffee pot]
  salad dressing:
    crops: salad_dressing.webp
    size: [0.062, 0.033, 0.158]
    synonyms: [dressing]
  orange juice:
    crops: orange_juice.webp
    size: [0.099, 0.053, 0.109]
    synonyms: [juice]
  plate:
    crops: plate.webp
    size: [0.137, 0.136, 0.019]
    synonyms: [dish]
    shape:
      surfaces: plate.npz
      fixed: false
      joints: {}
      parts:
        top:
          center: [0.0, 0.0, 0.008]
          size: [0.09, 0.09, 0.0]
          facing: [0.0, 0.0, 1.0]
          link: body
  white mug:
    crops: white_mug.webp
    size: [0.12, 0.095, 0.12]
    synonyms: [mug, white cup, cup]
  red mug:
    crops: red_mug.webp
    size: [0.117, 0.089, 0.145]
    synonyms: [mug, red cup, cup]
  tomato sauce:
    crops: tomato_sauce.webp
    size: [0.066, 0.065, 0.092]
    synonyms: []
  white bowl:
    crops: white_bowl.webp
    size: [0.084, 0.082, 0.035]
    synonyms: [bowl]
  white cabinet:
    crops: white_cabinet.webp
    size: [0.371, 0.256, 0.227]
    synonyms: [cabinet, cupboard]
    shape:
      surfaces: white_cabinet.npz
      fixed: true
      joints:
        top:
          kind: slide
          axis: [0.0, -1.0, 0.0]
          pivot: [0.0, 0.0, -0.0046]
          travel: 0.16
        middle:
          kind: slide
          axis: [0.0, -1.0, 0.0]
          pivot: [0.0, 0.0, -0.0046]
          travel: 0.16
        bottom:
          kind: slide
          axis: [0.0, -1.0, 0.0]
          pivot: [0.0, 0.0, -0.0046]
          travel: 0.16
      parts:
        top:
          center: [0.004, 0.016, 0.2184]
          size: [0.25, 0.188, 0.0]
          facing: [0.0, 0.0, 1.0]
          link: body
        top drawer:
          center: [0.003, 0.011, 0.1834]
          size: [0.205, 0.151, 0.058]
          facing: [0.0, 0.0, 1.0]
          link: top
        middle drawer:
          center: [0.003, 0.011, 0.1124]
          size: [0.205, 0.151, 0.058]
          facing: [0.0, 0.0, 1.0]
          link: middle
        bottom drawer:
          center: [0.003, 0.011, 0.0424]
          size: [0.205, 0.151, 0.058]
          facing: [0.0, 0.0, 1.0]
          link: bottom
        top drawer handle:
          center: [-0.003, -0.102, 0.1794]
          size: [0.088, 0.016, 0.016]
          facing: [0.0, -1.0, 0.0]
          link: top
        middle drawer handle:
          center: [-0.003, -0.102, 0.1054]
          size: [0.088, 0.016, 0.016]
          facing: [0.0, -1.0, 0.0]
          link: middle
        bottom drawer handle:
          center: [-0.003, -0.102, 0.0364]
          size: [0.088, 0.016, 0.016]
          facing: [0.0, -1.0, 0.0]
          link: bottom
  yellow and white mug:
    crops: yellow_and_white_mug.webp
    size: [0.128, 0.102, 0.11]
    synonyms: [mug, white and yellow mug, yellow mug, cup]
  wine bottle:
    crops: wine_bottle.webp
    size: [0.043, 0.039, 0.158]
    synonyms: [wine, bottle]
  wine rack:
    crops: wine_rack.webp
    size: [0.27, 0.266, 0.344]
    synonyms: [rack]
    shape:
      surfaces: wine_rack.npz
      fixed: true
      joints: {}
      parts:
        top:
          center: [0.0, -0.02, 0.2444]
          size: [0.26, 0.11, 0.0]
          facing: [0.0, -0.462, 0.887]
          link: body
  wooden cabinet:
    crops: wooden_cabinet.webp
    size: [0.256, 0.222, 0.227]
    synonyms: [cabinet, cupboard]
    shape:
      surfaces: wooden_cabinet.npz
      fixed: true
      joints:
        top:
          kind: slide
          axis: [0.0, -1.0, 0.0]
          pivot: [0.0, 0.0, -0.0046]
          travel: 0.16
        middle:
          kind: slide
          axis: [0.0, -1.0, 0.0]
          pivot: [0.0, 0.0, -0.0046]
          travel: 0.16
        bottom:
          kind: slide
          axis: [0.0, -1.0, 0.0]
          pivot: [0.0, 0.0, -0.0046]
          travel: 0.16
      parts:
        top:
          center: [0.004, 0.016, 0.2184]
          size: [0.25, 0.188, 0.0]
          facing: [0.0, 0.0, 1.0]
          link: body
        top drawer:
          center: [0.003, 0.011, 0.1834]
          size: [0.205, 0.151, 0.058]
          facing: [0.0, 0.0, 1.0]
          link: top
        middle drawer:
          center: [0.003, 0.011, 0.1124]
          size: [0.205, 0.151, 0.058]
          facing: [0.0, 0.0, 1.0]
          link: middle
        bottom drawer:
          center: [0.003, 0.011, 0.0424]
          size: [0.205, 0.151, 0.058]
          facing: [0.0, 0.0, 1.0]
          link: bottom
        top drawer handle:
          center: [-0.003, -0.102, 0.1794]
          size: [0.088, 0.016, 0.016]
          facing: [0.0, -1.0, 0.0]
          link: top
        middle drawer handle:
          center: [-0.003, -0.102, 0.1054]
          size: [0.088, 0.016, 0.016]
          facing: [0.0, -1.0, 0.0]
          link: middle
        bottom drawer handle:
          center: [-0.003, -0.102, 0.0364]
          size: [0.088, 0.016, 0.016]
          facing: [0.0, -1.0, 0.0]
          link: bottom
  tray:
    crops: tray.webp
    size: [0.297, 0.165, 0.094]
    synonyms: [wooden tray]
    shape:
      surfaces: tray.npz
      fixed: false
      joints: {}
      parts:
        inside:
          center: [0.007, -0.005, 0.0447]
          size: [0.266, 0.154, 0.073]
          facing: [0.0, 0.0, 1.0]
          link: body
  shelf:
    crops: shelf.webp
    size: [0.35, 0.191, 0.223]
    synonyms: [cabinet shelf, cabinet]
    shape:
      surfaces: shelf.npz
      fixed: true
      joints: {}
      parts:
        top:
          center: [0.005, 0.016, 0.2102]
          size: [0.352, 0.19, 0.0]
          facing: [0.0, 0.0, 1.0]
          link: body
        inside:
          center: [0.005, 0.017, 0.1387]
          size: [0.303, 0.178, 0.135]
          facing: [0.0, -1.0, 0.0]
          link: body
        underneath:
          center: [0.005, 0.017, 0.0252]
          size: [0.303, 0.178, 0.088]
          facing: [0.0, -1.0, 0.0]
          link: body
  yellow book:
    crops: yellow_book.webp
    size: [0.101, 0.027, 0.126]
    synonyms: [book]
