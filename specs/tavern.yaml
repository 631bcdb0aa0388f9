# Sayings for a game. The game fills in {town}; the sample sets its length and sound.
id: tavern
style: proverb
include: ["{town}"]
placeholders: {town: Ravensford}
topic: [ale, tavern, gold]
seed: 7
