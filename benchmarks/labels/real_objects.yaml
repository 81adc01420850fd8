# Model-labelled: where one object appears in several real frames, whole or partly hidden.
# A sighting is a frame and either the data set's own label in it, or a pixel's x and y.
biscuit tin:
  hidden: [osd/test32 1, osd/test34 1, osd/test38 2, osd/test44 1, osd/test46 1, osd/test48 1, osd/test52
      1, osd/test57 10, osd/test60 15]
  whole: [osd/test36 1, osd/test40 1, osd/test42 4, osd/test59 4]
black bag:
  whole: [uoc/000005 131 90, uoc/000006 78 213]
blue book:
  hidden: [osd/test50 1, osd/test57 5, osd/test59 11, osd/test60 2, osd/test62 13, osd/test64 5]
  whole: [osd/test52 4]
blue marker:
  whole: [uoc/000007 472 185, uoc/000008 394 302]
brown carton:
  whole: [osd/test62 5, osd/test64 7]
chocolate bar box:
  hidden: [osd/test57 15, osd/test60 5]
  whole: [osd/test46 4, osd/test48 6, osd/test50 2, osd/test52 3, osd/test54 1, osd/test59 7]
clamp:
  whole: [dexnet/clutter0 376 249, dexnet/single5 311 234]
cracker box:
  whole: [deepim/000000 445 195, uoc/000000 498 236, uoc/000001 467 340, uoc/000002 264 76, uoc/000003
      263 68]
dark mug:
  whole: [uoc/000000 203 195, uoc/000001 222 229, uoc/000002 478 126, uoc/000003 483 123]
dark tin:
  hidden: [osd/test32 3, osd/test54 2]
  whole: [osd/test36 3, osd/test38 3]
dvd box:
  whole: [osd/test18 2, osd/test57 7, osd/test59 2, osd/test60 3]
flashlight:
  whole: [dexnet/clutter0 304 149, dexnet/single0 345 270]
green book:
  hidden: [osd/test59 16, osd/test62 12, osd/test64 6]
  whole: [osd/test57 3, osd/test60 8]
green bowl:
  hidden: [uoc/000002 277 229, uoc/000003 277 229]
  whole: [uoc/000000 234 375, uoc/000001 183 348]
green mug:
  hidden: [uoc/000008 330 255]
  whole: [uoc/000006 364 324, uoc/000007 225 138]
grey block:
  whole: [osd/test50 4, osd/test64 3]
juice carton:
  whole: [osd/test57 12, osd/test59 13, osd/test60 11]
long lunch box:
  whole: [uoc/000005 443 201, uoc/000006 520 221]
muesli box:
  hidden: [osd/test10 2, osd/test22 1, osd/test50 6, osd/test54 6, osd/test57 13, osd/test59 6, osd/test62
      7, osd/test64 11]
  whole: [osd/test00 1, osd/test02 1, osd/test08 1, osd/test52 7, osd/test16 2]
mustard bottle:
  whole: [deepim/000000 236 208, uoc/000000 281 111, uoc/000001 286 145, uoc/000002 183 145, uoc/000003
      188 145]
oat box:
  whole: [osd/test06 1, osd/test44 3]
peanut can:
  hidden: [osd/test40 2, osd/test42 2, osd/test48 4]
  whole: [osd/test34 3, osd/test36 2, osd/test38 1, osd/test46 2]
plastic bowl:
  hidden: [osd/test42 1]
  whole: [osd/test57 9, osd/test59 3, osd/test60 14]
power drill:
  hidden: [uoc/000002 380 123, uoc/000003 374 123]
  whole: [deepim/000003 449 200, uoc/000000 354 125, uoc/000001 403 154]
pringles tube:
  hidden: [osd/test30 2, osd/test52 6]
  whole: [osd/test24 1, osd/test28 2, osd/test32 2, osd/test50 7]
printed mug:
  whole: [osd/test32 4, osd/test34 5]
purple cup:
  whole: [uoc/000004 465 279, uoc/000006 370 171, uoc/000007 353 91, uoc/000008 146 271]
red cereal box:
  hidden: [osd/test24 2, osd/test28 1, osd/test44 2, osd/test60 9, osd/test62 8]
  whole: [osd/test12 1, osd/test64 15, osd/test57 4, osd/test59 15]
salt shaker:
  whole: [osd/test50 3, osd/test52 2, osd/test62 9, osd/test64 13]
sauce bottle:
  whole: [osd/test62 1, osd/test64 14]
small black can:
  whole: [uoc/000000 173 261, uoc/000001 153 237]
small lunch box:
  hidden: [uoc/000006 286 244]
  whole: [uoc/000005 245 118]
soup can:
  whole: [deepim/000001 269 222, uoc/000000 540 364, uoc/000001 172 182, uoc/000002 136 187, uoc/000003
      135 187]
soy milk carton:
  whole: [osd/test62 11, osd/test64 1]
spam can:
  whole: [deepim/000001 216 345, uoc/000000 73 306, uoc/000001 70 321, uoc/000002 155 265, uoc/000003
      152 265]
spotted tin:
  hidden: [osd/test42 3]
  whole: [osd/test34 2, osd/test40 3, osd/test44 5, osd/test48 5, osd/test54 5]
sweet tube:
  whole: [osd/test44 4, osd/test46 6, osd/test48 7, osd/test57 16, osd/test59 14, osd/test60 4, osd/test62
      4, osd/test64 10]
tea box:
  hidden: [osd/test57 14, osd/test60 13]
  whole: [osd/test04 1, osd/test14 1, osd/test16 3, osd/test20 2, osd/test22 2, osd/test30 1, osd/test59
      12]
toffee box:
  hidden: [osd/test62 3, osd/test64 12]
  whole: [osd/test26 1]
toy brick:
  whole: [uoc/000004 246 298, uoc/000006 420 194, uoc/000007 97 263]
toy robot:
  whole: [uoc/000006 250 130, uoc/000008 435 180]
toy shark:
  whole: [dexnet/clutter0 296 263, dexnet/single7 313 223]
tub of wipes:
  whole: [uoc/000004 251 118, uoc/000006 145 124, uoc/000008 257 291]
wheat biscuit box:
  hidden: [osd/test00 2, osd/test02 2, osd/test04 2, osd/test08 2, osd/test12 2, osd/test14 2, osd/test16
      1, osd/test18 1, osd/test20 1, osd/test22 3, osd/test52 5, osd/test54 4, osd/test57 11, osd/test59
      5, osd/test60 10, osd/test62 6, osd/test64 8]
  whole: [osd/test10 1, osd/test50 5]
white cup:
  whole: [uoc/000000 301 250, uoc/000001 328 271]
white dish:
  whole: [uoc/000000 420 375, uoc/000001 306 423, uoc/000002 466 259, uoc/000003 463 262]
white mug:
  whole: [osd/test34 4, osd/test54 7, osd/test62 2, osd/test64 2]
wooden bowl:
  whole: [osd/test62 14, osd/test64 4]
yellow tub:
  hidden: [osd/test57 8, osd/test60 12]
  whole: [osd/test59 8]
