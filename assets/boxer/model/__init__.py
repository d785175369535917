"""The body and kit of the boxer: sculpted as distance fields, meshed, painted and skinned."""
