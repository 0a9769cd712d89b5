"""What `ladri check-client` runs: somebody's client, a proxy on its link, and a real server."""
