"""What a run found: results, expected failures, and the text, JSON and JUnit reports."""
