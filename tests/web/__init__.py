"""A package, so that one browser can last for these tests and no longer."""
