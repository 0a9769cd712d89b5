"""Sockets, HTTP and limits: frames in, messages out."""
