"""One function for each entry of the ledger: a case that attains its bound, or that breaks it once
a hypothesis is dropped. In their text, (1,+) is the point 1 with the label +1."""
