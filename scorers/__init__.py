"""The scorers of generation, one family a file. `registry` names them and holds their default weights."""
