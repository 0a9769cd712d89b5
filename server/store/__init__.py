"""Where the tables' logs are kept. A store does not know what an entry means."""
