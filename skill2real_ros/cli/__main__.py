from skill2real_ros.cli.app import main

main()
