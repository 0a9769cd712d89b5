"""What `ladri admin` does. It reaches a running server only through the database."""
