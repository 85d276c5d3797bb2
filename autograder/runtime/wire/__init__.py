"""What crosses between processes: bounded frames and plain values."""
