"""Strategies of every kind, as the simulator and `ladri bot` run them."""
