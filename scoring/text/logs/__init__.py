"""The logs of evaluation harnesses, which hold inputs, outputs and their own scores."""
