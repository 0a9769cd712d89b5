"""Bots: what a person in the seat would see goes in, and an action comes out."""
