"""The ladri server. Everything in it is internal: see docs/architecture.md."""
