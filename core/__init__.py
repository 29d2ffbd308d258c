"""What a study is: videos, labels, contours, the project store, file formats, metrics and jobs."""
