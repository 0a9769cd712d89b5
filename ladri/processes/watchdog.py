"""Run a program for as long as our standard input stays open: python watchdog.py PROGRAM...

The system closes that pipe however its writer dies, so the program never outlives them.
"""

import os
import subprocess
import sys
import threading


def main() -> None:
    child = subprocess.Popen(sys.argv[1:], stdin=subprocess.DEVNULL)

    def stop_at_end_of_input() -> None:
        os.read(0, 1)
        child.kill()

    threading.Thread(target=stop_at_end_of_input, daemon=True).start()
    sys.exit(child.wait())


if __name__ == "__main__":
    main()
