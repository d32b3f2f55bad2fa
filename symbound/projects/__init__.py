"""What a path stands for: a paper with its main file and its settings, on the disk or in an archive."""
