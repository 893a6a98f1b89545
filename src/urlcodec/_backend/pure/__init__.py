"""The fallback: the one deliberate twin of csrc/, and the plainest statement of the rules."""
