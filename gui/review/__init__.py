"""The Review workspace: from predictions to better labels."""
