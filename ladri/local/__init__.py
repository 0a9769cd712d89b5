"""Games with no socket: for programs that search or learn, and for the replay viewer."""
