"""`python -m feintlab.solutions` solves the boxer again, for the solution that ships."""

from feintlab.assets.paths import SOLUTIONS
from feintlab.solutions.booking import book
from feintlab.solutions.reactive_cache import store
from feintlab.strategy.reactive.levels import RING

if __name__ == "__main__":
    written = store(book(base=RING).solve_reactive_afresh(), SOLUTIONS)
    for stale in set(SOLUTIONS.glob("*.npz")) - {written}:
        stale.unlink()
    print(f"Wrote {written}")
