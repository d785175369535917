"""From clips to a fighter: the sheet of moves, how it is worked out, and its file."""
