"""One decision for each face that is followed through a camera's frames."""
