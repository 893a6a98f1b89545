"""The classes and functions that `urlcodec` exports."""
