"""What a window gets back after compaction and /clear."""
