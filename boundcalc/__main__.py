from boundcalc.cli.main import main

main()
