"""`python -m client_cli` runs the `ladri` command, as `python -m ladri` does."""

import runpy

if __name__ == "__main__":
    runpy.run_module("ladri", run_name="__main__")
