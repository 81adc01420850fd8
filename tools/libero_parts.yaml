# Parts of LIBERO's fixtures and containers, model-labelled from the simulator's own regions and
# collision shapes. Metres, in the frame of each model, with its joints at 0.
wooden cabinet:
  scene: libero_90:7
  thing: wooden_cabinet_1
  joints: &drawers {top: top_level, middle: middle_level, bottom: bottom_level}
  parts: &cabinet
    top: {center: [0.004, 0.016, 0.223], size: [0.25, 0.188, 0]}
    top drawer: {link: top, center: [0.003, 0.011, 0.188], size: &drawer [0.205, 0.151, 0.058]}
    middle drawer: {link: middle, center: [0.003, 0.011, 0.117], size: *drawer}
    bottom drawer: {link: bottom, center: [0.003, 0.011, 0.047], size: *drawer}
    top drawer handle:
      {link: top, center: [-0.003, -0.102, 0.184], size: &bar [0.088, 0.016, 0.016], facing: &front [0, -1, 0]}
    middle drawer handle: {link: middle, center: [-0.003, -0.102, 0.11], size: *bar, facing: *front}
    bottom drawer handle: {link: bottom, center: [-0.003, -0.102, 0.041], size: *bar, facing: *front}
white cabinet:
  scene: libero_90:24
  thing: white_cabinet_1
  joints: *drawers
  parts: *cabinet
microwave:
  scene: libero_90:35
  thing: microwave_1
  joints: {door: microjoint}
  parts:
    top: {center: [0, 0.01, 0.187], size: [0.33, 0.2, 0]}
    inside: {center: [-0.04, -0.004, 0.096], size: [0.206, 0.168, 0.144], facing: *front}
    door: {link: door, center: [-0.043, -0.102, 0.096], size: [0.26, 0.026, 0.184], facing: *front}
    door handle: {link: door, center: [0.065, -0.143, 0.096], size: [0.02, 0.02, 0.15], facing: *front}
stove:
  scene: libero_90:18
  thing: flat_stove_1
  sunk_to: -0.005  # the model reaches below the table
  joints: {knob: button}
  parts:
    top: {center: [0.15, 0, 0.026], size: [0.15, 0.15, 0]}
    knob: {link: knob, center: [-0.005, 0.001, 0.032], size: [0.088, 0.024, 0.036]}
shelf:
  scene: libero_90:40
  thing: wooden_two_layer_shelf_1
  parts:
    top: {center: [0.005, 0.016, 0.21], size: [0.352, 0.19, 0]}
    inside: {center: [0.005, 0.017, 0.1385], size: [0.303, 0.178, 0.135], facing: *front}
    underneath: {center: [0.005, 0.017, 0.025], size: [0.303, 0.178, 0.088], facing: *front}
wine rack:
  scene: libero_90:24
  thing: wine_rack_1
  parts:
    top: {center: [0, -0.02, 0.245], size: [0.26, 0.11, 0], facing: [0, -0.462, 0.887]}
caddy:
  scene: libero_90:73
  thing: desk_caddy_1
  parts:
    left compartment: {center: [0, 0.14, 0.091], size: [0.126, 0.129, 0.154]}
    right compartment: {center: [0, -0.139, 0.091], size: [0.126, 0.129, 0.154]}
    back compartment: {center: [0.0325, 0.002, 0.091], size: [0.061, 0.129, 0.154]}
    front compartment: {center: [-0.0345, 0.002, 0.056], size: [0.057, 0.129, 0.084]}
basket:
  scene: libero_90:46
  thing: basket_1
  parts:
    inside: {center: [0.002, 0, 0.084], size: [0.128, 0.118, 0.124]}
tray:
  scene: libero_90:55
  thing: wooden_tray_1
  parts:
    inside: {center: [0.007, -0.005, 0.044], size: [0.266, 0.154, 0.073]}
plate:
  scene: libero_90:9
  thing: plate_1
  parts:
    top: {center: [0, 0, 0.008], size: [0.09, 0.09, 0]}
frying pan:
  scene: libero_90:18
  thing: chefmate_8_frypan_1
  parts:
    inside: {center: [0.005, 0, 0.028], size: [0.16, 0.16, 0.03]}
    handle: {center: [0.193, 0, 0.044], size: [0.134, 0.026, 0.03]}
