"""Other programs that ladri starts: running them, reading them and ending them."""
