"""The build steps that give an assignment the kit."""
