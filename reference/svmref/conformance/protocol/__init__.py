"""Tasks as JSON requests, and the reading of replies from functions and programs."""
