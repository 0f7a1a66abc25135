"""Generations: composed melodies, kept with their recipes."""
