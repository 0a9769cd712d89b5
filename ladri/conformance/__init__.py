"""What `ladri check-client` runs: somebody's client, a tap on its link, and a real server."""
