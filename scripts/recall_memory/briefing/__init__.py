"""What a model is given at a start, after a compaction and after /clear."""
