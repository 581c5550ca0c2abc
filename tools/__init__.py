"""Scripts for working on EvalHub. None is part of the package."""
