"""What can play a seat for `ladri simulate` and `ladri bot`, behind one interface."""
