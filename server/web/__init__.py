"""The browser client: its files, and the serving of them."""
