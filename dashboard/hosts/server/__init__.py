"""The served dashboard."""
