"""Learning theory with explicit constants. Import each function from its own module.

`bounds`, `conversion` and `leave_one_out` hold the bounds and their sample sizes. `growth`,
`shattering`, `cover`, `luckiness` and `probabilities` hold the lemmas behind them. `kkt` holds the
conditions of optimality. Nothing here imports `svmref.learning`.
"""

__all__: list[str] = []
