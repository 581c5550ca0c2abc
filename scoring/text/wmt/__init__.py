"""The layout of WMT and mt-metrics-eval (see docs/wmt-layout.md)."""
