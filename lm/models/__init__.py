"""An adapter to KenLM, and the weights of the headline, subject and summary models."""
