"""Times Anylight beside its peers. docs/measuring.md has the method."""

import os

# Set before BLAS loads, and inherited by every server: one request gets one thread on all sides.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")
