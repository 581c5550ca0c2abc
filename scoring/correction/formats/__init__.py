"""The files and folders of correction benchmarks."""
