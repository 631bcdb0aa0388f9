"""English as text: words, markup, inflections and sounds."""
