"""Fits `recognition/calibration.json` on half of the people, and reports on the other half."""

from anylight.cli.environment import use_one_blas_thread

use_one_blas_thread()
