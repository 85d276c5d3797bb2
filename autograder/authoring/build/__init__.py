"""From a master notebook to handouts and a proven zip."""
