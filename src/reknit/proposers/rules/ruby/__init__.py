"""Rules for Ruby, a file each."""
