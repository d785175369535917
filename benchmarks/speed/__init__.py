"""Parts that time things, and so need an idle machine."""
