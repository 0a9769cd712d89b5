"""The rules. A game is a deck, a deal and a list of actions: no I/O, clock or chance here.

Comments cite the rules and sections of the rulebook, docs/rules.md.
"""
