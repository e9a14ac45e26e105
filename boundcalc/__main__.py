from boundcalc.cli.main import program

program()
