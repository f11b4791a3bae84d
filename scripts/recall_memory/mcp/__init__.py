"""The search tools, served over the Model Context Protocol."""
