"""Plain data and rules that every other package stands on."""
