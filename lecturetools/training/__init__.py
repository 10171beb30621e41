"""What runs a trainer: the table of methods, checks on settings, the choice of engine, the kernels."""
