"""`reknit why`: explain a failure, and change nothing."""
