"""The pack's finite-state grammar, which both writes open text and parses finished lines."""
