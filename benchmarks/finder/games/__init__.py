"""Clips from openly licensed games and programs, to fit the strike finder to.

Only their labels are kept here, in survey.tsv. All are model-labelled, from stick figures.
"""
