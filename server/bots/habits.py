"""The weights behind `normal`'s rules of thumb, fitted by self-play at two to four seats.

They add up to merits: an ordinary turn's progress towards full safes has a merit of about 1.
`par` is the mean value of the deck's Objects.
"""

# Judging the race
LEAD = 5.0  # a rival this many turns nearer the end than another is e times the danger
STASHED = 0.5  # turns for which a stashed card counts on top, as it has already scored
CAUTION = 1.0  # rivals' hidden cards are taken to be worth this much of what is expected

# take
BARGAIN = 1.0  # per par by which an Object beats an ordinary one
SWAP = 1.0  # per par by which an Object that is not needed beats the worst in hand
TAKE_SCARCE = 0.1  # for a needed Object, as the deck runs out
TAKE_ALARM = 0.85
TAKE_OTHER_TRAP = 0.65
TAKE_CLOG = 0.3  # for a Trap, when the Loot has no Object: it fills a place, and turns up a card
TAKE_DYNAMITE = 1.2
TAKE_KEY = 1.0
TAKE_STETHOSCOPE = 0.8
TAKE_DUEL = 0.4  # for Equipment, as far as one rival is all the danger

# upgrade
UPGRADE = 1.05
WASTE = 0.6  # per turn's worth of Coins overpaid
TALL = 0.03  # per level that the safe has
GUARD = 0.1  # per card that it holds
MAKE_ROOM = 1.0  # when the end is near and an Object has nowhere to go

# sell
SELL = 0.95
LOSS = 1.0  # per par of the Object's value that brings no Coins, or none that are needed
PARTING = 0.1  # per par by which the Object beats an ordinary one
FLUSH = 0.2  # per par already in the purse
SELL_SPARE = 0.45  # an Object that is not needed, to pay for training
SELL_CHANGE = 0.3  # for Coins that would fill the last places, as the deck runs out

# stash
STASH = 0.7
BUILT = 0.2  # once every safe is at the top level
WORTH = 0.3  # per par by which the card beats an ordinary Object
FILLER = 0.9  # per par by which it falls short of one, while many places are empty
EXPOSURE = 0.8  # times the safe's risk of being opened
HEAP = 0.01  # per card that the safe holds
FINISH = 0.6  # over the turns still to go
MARGIN = 1.0  # spare turns at which hurrying begins
HURRY = 1.0  # per par, when the game could end before the hand is stashed
RUSH = 1.0  # when stashing the hand as it is would end the game and win it
COVER = 0.3  # for a Trap, per par that lies under it
BAIT = 0.6  # for a Trap, times the safe's risk

# Theft
GAIN = 1.1  # for a stolen card
CROWD = 0.1  # less this for each further rival, who gains by the turns that we spend
SCARCITY = 0.6  # and this on top, as the deck runs out
HARM = 2.2  # for its owner's loss, times their share of the danger
URGENT = 1.0  # how much that grows as an owner who is ahead nears the end
DEPTH = 0.8  # the worth of each card in a safe, beside the one above it
TRAINING = 1.0  # turns charged to one theft for an ability level, which serves later ones too
SHARING = 0.5  # what is learned is public: each further rival adds this much to the turns
KEEP_DYNAMITE = 2.0  # Equipment kept for a better moment
KEEP_KEY = 1.0
KEEP_STETHOSCOPE = 0.5
BACKFIRE = 3.0  # used Equipment that a short deck hands to a rival, times our share of the lead
