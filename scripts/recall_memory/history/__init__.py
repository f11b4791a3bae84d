"""The durable record: its format, the gate in front of it, and what changes it."""
