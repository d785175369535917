"""The policy that plays for the chance of winning the bout."""
