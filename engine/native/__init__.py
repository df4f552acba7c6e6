"""Machine code for kernels: compiling it with Numba, keeping it, and calling it without Numba."""
