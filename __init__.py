"""EndoLab: labels, open-set activity models and colour ribbons for endoscopic video."""
