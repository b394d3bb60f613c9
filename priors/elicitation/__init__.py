"""From what an expert says to a prior."""
