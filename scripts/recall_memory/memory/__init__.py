"""What Recall remembers: items and session outlines, folded from the log's turns."""
