"""The timeline page: the digest and the whole log in one HTML file."""
