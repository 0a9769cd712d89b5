"""`python -m ladri` is the `ladri` command."""

from ladri.commands import main

if __name__ == "__main__":
    main(prog_name="ladri")
