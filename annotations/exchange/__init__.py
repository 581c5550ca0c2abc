"""Labels and ratings as files: exporting them, and importing them."""
