"""The data behind the lessons, fetched once and kept in a cache outside the checkout."""
