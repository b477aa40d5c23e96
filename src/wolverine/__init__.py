"""The commands of Wolverine and wolverine-x, as a face of Reknit. See docs/wolverine.md."""
