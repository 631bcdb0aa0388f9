"""Lines made from the lines of a style bank, after BRAINSUP."""
