"""`python -m client_cli` is the `ladri` command."""

from client_cli.commands import main

if __name__ == "__main__":
    main(prog_name="ladri")
