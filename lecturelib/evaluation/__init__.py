"""How vectors are measured: on word pairs, on analogies, for bias, and on named entities."""
