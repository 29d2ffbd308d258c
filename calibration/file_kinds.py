"""The endings of the files that a calibration reads."""

CAMERA_SUFFIXES = (".yaml", ".yml", ".xml", ".json", ".txt")
LOG_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".mha", ".mhd", ".nrrd", ".nhdr")
MODEL_SUFFIXES = (".stl", ".obj", ".ply", ".glb", ".gltf", ".dae", ".step", ".stp", ".off", ".urdf")
