"""Search over all that was said. `searcher.Searcher` is the way in; see docs/search.md."""
