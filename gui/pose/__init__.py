"""The Pose workspace: from a CAD model to the instrument's pose in every frame."""
