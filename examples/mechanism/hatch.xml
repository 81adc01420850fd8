<!-- A box with a sliding lid. The red bolt bars the lid's way until it is drawn. -->
<mujoco>
  <default>
    <joint damping="2" frictionloss="1"/>
  </default>
  <worldbody>
    <geom type="box" size=".09 .13 .025" pos="0 0 .025" rgba=".3 .35 .45 1"/>
    <body pos="0 -.07 .058">
      <joint name="lid" type="slide" axis="0 1 0" range="0 .12"/>
      <geom type="box" size=".05 .055 .006" rgba=".8 .7 .2 1"/>
      <geom type="cylinder" size=".012 .018" pos="0 -.02 .024" rgba=".1 .1 .1 1"/>
    </body>
    <body pos="-.055 .002 .06">
      <joint name="bolt" type="slide" axis="-1 0 0" range="0 .05"/>
      <geom type="box" size=".035 .012 .008" rgba=".8 .1 .1 1"/>
      <geom type="box" size=".01 .01 .016" pos="-.022 0 .024" rgba=".8 .1 .1 1"/>
    </body>
  </worldbody>
</mujoco>
