from reknit.cli.main import main

main()
