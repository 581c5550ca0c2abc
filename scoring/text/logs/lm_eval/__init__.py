"""The output folder of lm-evaluation-harness 0.4: a results file for each run, and a samples file for each task."""
