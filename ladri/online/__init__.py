"""`ladri bot`: a strategy at the tables of a real server."""
