<mujoco>
  <worldbody>
    <geom type="box" size=".06 .05 .02" pos="0 0 .02" rgba=".3 .35 .4 1"/>
    <body>
      <joint name="door" type="slide" axis="1 0 0" range="0 .14" damping="2" frictionloss="1"/>
      <geom type="box" size=".06 .05 .005" pos="0 0 .046" rgba=".9 .6 .1 1"/>
      <geom type="box" size=".008 .02 .015" pos="-.04 0 .066" rgba=".1 .1 .1 1"/>
    </body>
  </worldbody>
</mujoco>
