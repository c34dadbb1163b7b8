"""How each kind of answer is judged. A judge asks a `Subject` and returns an `Judgement`."""
