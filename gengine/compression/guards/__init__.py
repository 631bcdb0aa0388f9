"""What may be cut, so that a compression stays grammatical and makes the same claim. A cut needs a licence."""
