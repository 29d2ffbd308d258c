"""The study as a whole: its overview, its raters and its history."""
