"""CompreFace's protocol, as a thin layer over the same use cases as the native calls."""
