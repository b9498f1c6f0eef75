"""Cleaning at full size, on plain arrays: what on a part its enrolled images cannot explain."""
