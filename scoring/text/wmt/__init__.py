"""The layout of WMT and mt-metrics-eval (see docs/reference/formats/wmt-layout.md)."""
