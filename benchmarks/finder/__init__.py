"""Fitting the strike finder's weights to labelled clips, and trying it on packs left out."""
