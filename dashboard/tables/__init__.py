"""The one reader of visitors' tables. Nothing here writes to a disk or a log."""
