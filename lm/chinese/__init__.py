"""The Chinese segmentation models: symbols, the lexicon, a character CRF and a word model."""
