"""The beam walk of the dictionaries. `walk.walk` is its one way in."""
