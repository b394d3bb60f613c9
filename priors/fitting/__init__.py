"""From a stated belief to the parameters that meet it."""
