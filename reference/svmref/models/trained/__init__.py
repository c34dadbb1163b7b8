"""What other libraries' trained models mean: their parameters, layouts and printed digits."""
