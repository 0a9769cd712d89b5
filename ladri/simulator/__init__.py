"""`ladri simulate`: many games between bots, and what they show."""
