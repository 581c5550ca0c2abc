"""The Files tab: what each import read and left out, and the exports."""
