"""`reknit serve`: the web workbench and its API. docs/web.md describes both."""
