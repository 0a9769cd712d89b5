"""Web Push notices, which reach a player whose page is closed."""
