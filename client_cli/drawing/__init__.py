"""From views and events to lines of text. Nothing here prints."""
