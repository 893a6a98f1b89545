"""Lists and columns. Each from_*.py has convert(call, values), and is imported on use."""
