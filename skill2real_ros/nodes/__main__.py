import sys

from skill2real_ros.nodes.main import main

sys.exit(main(sys.argv[1]))
