"""Rules for Go, a file each."""
