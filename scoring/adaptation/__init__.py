"""Measures whether adapting to a translation memory helps: it splits one, adapts on one part and scores the other."""
