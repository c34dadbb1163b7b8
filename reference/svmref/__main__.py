"""`python -m svmref` is the `svmref` command."""

from svmref.cli.app import main

if __name__ == "__main__":
    main()
