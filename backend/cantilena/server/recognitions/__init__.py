"""Questions put to models: which style a melody is in, and how surprising its notes are."""
