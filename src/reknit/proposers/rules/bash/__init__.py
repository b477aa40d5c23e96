"""Rules for Bash, a file each."""
