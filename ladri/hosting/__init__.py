"""A game on the player's own machine: `play`, `host` and the tunnel of `--share`."""
