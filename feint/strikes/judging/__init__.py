"""Which thrusts are strikes: what is measured, what each measure weighs, and the contest."""
