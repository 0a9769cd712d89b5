"""Tables: seats, logs, clocks and fan-out. One thing happens at a time at each."""
