"""Tables of sources. In each, «old¦new» marks what is to change."""
