"""What a lesson shows and checks: demos, plots, diagrams, the word filter and the checker."""
