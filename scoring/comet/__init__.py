"""COMET, computed by `comet-score` in an environment of its own, since it needs older libraries than ours."""
