"""The admin of tasks, sets, runs and jobs. No page here lists, counts or loads examples, outputs or matrices."""
