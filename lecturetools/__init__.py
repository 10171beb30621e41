"""What the `lecturelib` commands run: grading, the site and set-up. No notebook imports this package."""
