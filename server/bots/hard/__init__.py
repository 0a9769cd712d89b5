"""The `hard` bot: a small network, trained by self-play, scores each candidate."""
