"""Code that runs beside student code. Nothing that it reports is taken on trust."""
