"""The weights behind `normal`'s rules of thumb, from self-play: see bench/bots/fit_habits.py.

They add up to merits: an ordinary turn's progress towards full safes has a merit of about 1.
`par` is the mean value of the deck's Objects.
"""

# Judging the race
LEAD = 2.5  # a rival this many turns nearer the end than another is e times the danger
STASHED = 1.24  # turns for which a stashed card counts on top, as it has already scored
CAUTION = 0.98  # rivals' hidden cards are taken to be worth this much of what is expected
HOARD = 1.15  # but all of a rival's cards at most this much of a fair share of the unseen

# take
BARGAIN = 0.56  # per par by which an Object beats an ordinary one
SWAP = 2.26  # per par by which an Object that is not needed beats the worst in hand
TAKE_SCARCE = 0.97  # for a needed Object, as the deck runs out
TAKE_ALARM = 0.35
TAKE_OTHER_TRAP = 0.2
TAKE_CLOG = 0.1  # for a Trap, when the Loot has no Object: it fills a place, and turns up a card
TAKE_DYNAMITE = 2.78
TAKE_KEY = 0.35
TAKE_STETHOSCOPE = 0.58

# upgrade
UPGRADE = 0.9
STOCKED = 0.5  # also for a sale, once the hand holds the Objects to fill the safes
WASTE = 0.2  # per turn's worth of Coins overpaid
TALL = -0.05  # per level that the safe has
GUARD = 0.28  # per card that it holds
MAKE_ROOM = 0.78  # when the end is near and an Object has nowhere to go

# sell
SELL = 1.0
LOSS = 1.11  # per par of the Object's value that brings no Coins, or none that are needed
PARTING = 0.66  # per par by which the Object beats an ordinary one
FLUSH = 0.31  # per par already in the purse
SELL_SPARE = 0.13  # an Object that is not needed, to pay for training
SELL_CHANGE = 0.33  # for Coins that would fill the last places, as the deck runs out

# stash
STASH = 0.34
BUILT = 0.69  # once every safe is at the top level
WORTH = 0.05  # per par by which the card beats an ordinary Object
FILLER = 1.45  # per par by which it falls short of one, while many places are empty
EXPOSURE = 1.24  # times the safe's risk of being opened
HEAP = -0.21  # per card that the safe holds
FINISH = 1.48  # over the turns still to go
MARGIN = 0.6  # spare turns at which hurrying begins
HURRY = 0.95  # per par, when the game could end before the hand is stashed
RUSH = 0.52  # when stashing the hand as it is would end the game and win it
COVER = 0.3  # for a Trap, per par that lies under it
BAIT = 1.27  # for a Trap, times the safe's risk

# Theft
GAIN = 1.16  # for a stolen card
SCARCITY = 0.17  # and this on top, as the deck runs out
SURFEIT = 0.3  # the part of that which is left when no more Objects are needed
HARM = 0.83  # for its owner's loss, times their share of the danger
URGENT = 0.72  # how much that grows as an owner who is ahead nears the end
DEPTH = 0.82  # the worth of each card in a safe, beside the one above it
TRAINING = 0.5  # turns charged to one theft for an ability level, which serves later ones too
FUNDING = 1.5  # and for the sale that pays for it, when the purse cannot
SHARING = 0.22  # what is learned is public: each further rival adds this much to the turns
KEEP_DYNAMITE = 0.72  # Equipment kept for a better moment
KEEP_KEY = 1.46
KEEP_STETHOSCOPE = 0.09
LAST_CHANCE = 2.0  # turns left, at which nothing is kept any longer
RETURN = 4.0  # used Equipment comes straight back through a short deck, to a rival
BACKFIRE = 6.79  # and this on top, times our share of the lead
