# For a push message.
max_chars: 60
keep: [March]
weights: {fluency: 4}
