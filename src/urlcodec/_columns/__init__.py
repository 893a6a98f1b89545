"""One module for each kind of column. Each has convert(task, values), and is imported on use."""
