"""Tables: seats, logs, clocks and fan-out. Each table handles one request at a time.

A *sitter* is whoever has a seat at one table, and proves it with a *token*. A *player* is one
person across tables, who proves it with a *key*. A table is *slow* if its clock allows an hour or
more for each decision. A *held* seat is one that a rematch reserves for someone from the last game.
"""
