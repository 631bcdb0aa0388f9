"""Lines written word by word from the n-gram model, along the paths of a syntactic automaton."""
