"""Query strings: finding parameters and removing them."""
