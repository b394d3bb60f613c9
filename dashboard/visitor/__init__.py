"""One visitor's state, jobs, links and lessons. Nothing here knows of a transport."""
