"""What the lessons show: one theme, a few plots, tables, and the word filter in front of them all."""
