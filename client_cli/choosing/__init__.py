"""From offers to one action, by menus or by a typed line."""
