"""Adapters to KenLM and transformers, and the weights of the headline and summary models."""
