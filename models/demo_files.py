"""What is in the demo's folder. The window reads this without torch."""

STUDY = "demo.endolab"
PICTURE = "ribbons.png"
"""It is written last, so with it the demo is whole."""
