"""The two neural networks: where their files come from, and running them on arrays."""
