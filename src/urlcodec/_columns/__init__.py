"""Lists and columns. Each from_*.py has convert(task, values), and is imported on use."""
