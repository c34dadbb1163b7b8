"""The conformance suite: cases, the runner, adapters and reports."""
