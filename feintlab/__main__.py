"""`python -m feintlab`."""

from feintlab.cli import main

main()
