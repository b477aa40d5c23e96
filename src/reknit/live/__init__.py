"""The library face: steps that heal inside a running program."""
