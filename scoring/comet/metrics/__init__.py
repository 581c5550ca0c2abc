"""The metric that runs `comet-score`."""
