from server.store.factory import open_store

__all__ = ["open_store"]
