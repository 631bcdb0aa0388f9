"""Drafts from a chat model: the prompt, the connection, and the rounds of asking."""
