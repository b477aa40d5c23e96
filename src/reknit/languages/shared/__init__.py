"""What the languages other than Python share, on tree-sitter. Each is a `Dialect`."""
