# Search ad headlines: 30 characters at most, in title case, with no full stop.
id: headlines
include: [shoes]
topic: [running, comfort]
characters: {max: 30}
case: title
end: none
