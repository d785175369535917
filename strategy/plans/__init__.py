"""The paper's model: NPCs that draw a plan for each exchange, and the matrices that value plans."""
