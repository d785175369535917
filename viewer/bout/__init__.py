"""A replay as a show: its events, camera, effects and read-outs, each a function of the tick."""
