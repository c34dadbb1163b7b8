"""Calling an implementation so that nothing it does can end the run or spoil a later case."""
