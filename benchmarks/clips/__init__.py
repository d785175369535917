"""Parts that measure strikes, feints, exports and staging. No figure depends on the machine."""
