"""`check`: everything that decides a verdict on somebody's answer."""
