"""Rewrite the files in this folder from the types in protocol/: python docs/schema/rewrite.py"""

from pathlib import Path

from protocol.specification import documents

for name, text in documents().items():
    Path(__file__).with_name(name).write_bytes(text.encode())
