"""CSV, TSV and their kin. Where a table can be read in two ways, the reader asks."""
