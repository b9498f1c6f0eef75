"""Pure array maths: normalising, bases, RANSAC, eigenspaces, residue."""
