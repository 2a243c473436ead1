"""Attrition: armies wager their soldiers until one is left."""
