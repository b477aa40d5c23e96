"""Rules for every language that is read with tree-sitter, a file each."""
