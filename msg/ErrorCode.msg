# The values of every `error_code` field. `error_msg` names the cause.
uint16 NONE=0

# Requests
uint16 INVALID_ARGUMENT=101  # a NaN, or a value out of range
uint16 UNKNOWN_FRAME=102
uint16 UNKNOWN_ARM=103
uint16 UNKNOWN_CAMERA=104
uint16 UNKNOWN_REGION=105    # the handle is wrong or has expired
uint16 BUSY=106              # another motion, task or training run is under way
uint16 CANCELLED=107
uint16 STOPPED=108           # a stop is latched; call robot/resume
uint16 PLAN_ONLY=109         # the motion was planned and shown, and the mode forbids running it
uint16 NOT_CONFIRMED=110     # nobody called robot/confirm in time
uint16 NOT_FITTED=111        # the call needs a gripper, a force sensor or signals, and there is none
uint16 UNKNOWN_SIGNAL=112

# Perception
uint16 UNKNOWN_OBJECT=201    # the name is not in the catalogue
uint16 NOT_FOUND=202         # known, but not in view
uint16 NO_DEPTH=203
uint16 MISCALIBRATED=204     # a camera is too far from its stated pose to be corrected

# Motion. The arm has not moved.
uint16 UNREACHABLE=301
uint16 NO_PATH=302

# Drivers and the graph
uint16 DRIVER_FAULT=401
uint16 TIME_LIMIT=402        # the episode's simulated time is spent
uint16 UNAVAILABLE=403       # a node, library or model is missing, or did not answer
uint16 SIGNAL_TIMEOUT=404    # a signal did not take the awaited value in time

# Safety. On hardware, each of these latches a stop if it ends a motion.
uint16 STALE_SENSOR=411      # a stream has ended, frozen or fallen behind
uint16 GOAL_REJECTED=412     # by the arm's or the gripper's controller
uint16 MOTION_TIMEOUT=413    # the controller took a goal, and did not carry it out in time
uint16 PROTECTIVE_STOP=414   # the robot's own controller has stopped it
uint16 LIMIT_EXCEEDED=415    # of force, speed or workspace, as measured
uint16 OWNER_LOST=416        # whoever claimed the arm has fallen silent
uint16 ZONE_CLOSED=417       # a zone closed while the arm moved in it or toward it

# Skills and memories
uint16 NOT_UNDERSTOOD=501
uint16 SKILL_FAILED=502      # the skill gave up
uint16 SKILL_CRASHED=503     # it raised, or passed a sandbox limit
uint16 UNKNOWN_SKILL=504
uint16 INVALID_MEMORY=505
uint16 MEMORY_TAMPERED=506   # a frozen file differs from its hash
uint16 MEMORY_FROZEN=507

# Files
uint16 INVALID_FILE=601

# Language models and training
uint16 MODEL_FAILED=701      # no usable reply came, after retries
uint16 BUDGET_SPENT=702      # a cap on episodes, time or tokens was reached

uint16 INTERNAL=901          # a bug; the node's log has the traceback
