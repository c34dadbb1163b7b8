"""The checkers. They import no solver, and nothing counts until they accept it."""
