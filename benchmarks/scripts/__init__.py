"""Scripts that run on today's code and on an old release's, so they import nothing from here."""
