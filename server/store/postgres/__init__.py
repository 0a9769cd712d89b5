"""The store that several nodes can share: PostgreSQL."""
