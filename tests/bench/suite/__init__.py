"""Varied tasks from public data, and a table of every contextual agent on them."""
