"""Building homework from its master, and marking what comes back."""
