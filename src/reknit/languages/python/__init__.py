"""Python. `launcher` is all that a healthy run imports; `language` is the Language."""
