"""Bytes to grey pixels, finding and aligning faces, drawing views."""
