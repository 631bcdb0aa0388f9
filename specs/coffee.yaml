# Slogans for a coffee brand.
id: coffee
include: [coffee]
topic: [morning, aroma]
words: {min: 4, max: 8}
