"""One Model a file, and the choice among them."""
