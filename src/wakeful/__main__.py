from wakeful.cli.main import main

# Worker processes load this file too.
if __name__ == "__main__":
    main()
