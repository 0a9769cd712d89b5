"""`ladri bot`: an entrant at the tables of a real server."""
