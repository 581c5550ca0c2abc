"""Error labels: making and changing them, who may see them, and the pages that show them."""
