"""A toy kind of task, outside EvalHub's packages: numbers go in, and a system should give them back in order."""
