# A mnemonic for Mercury, Venus, Earth, Mars, Jupiter, Saturn, Uranus and Neptune.
id: planets
style: plain
initials: MVEMJSUN
