"""Django looks for this module. Each subject has its own pages, and importing them registers them."""

import annotations.labels.admin
import annotations.sessions.admin
import annotations.taxonomies.admin  # noqa: F401
