"""Text correction on the site: edits drawn in the text, and the `tcb` commands."""
