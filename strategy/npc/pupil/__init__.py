"""The pupil of Mettle Up!: an NPC that starts out knowing nothing, and is taught by sparring."""
