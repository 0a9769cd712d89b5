"""A person at a table: what they are told, what they are asked, and what they may type."""
