"""Where the tables' logs and the players are kept. A store does not know what an entry means."""
