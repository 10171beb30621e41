"""Checking a student's function in their own kernel, with NumPy alone."""
