"""Outils des tests : rien à modifier ici. / Helpers for the tests: nothing to change here."""
