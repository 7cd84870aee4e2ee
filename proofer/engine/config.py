"""The engine's tuned numbers, each with its reason. Costs and margins are in nats.

They were judged on development text, and the ranker is fitted with them in force: after changing
one, rebuild the priors.
"""

from typing import Final, NamedTuple


class Beam(NamedTuple):
    width: int  # paths kept at each position
    spread: float  # how much costlier than the best of them a path may be
    results: int


# The channel: rates for confusions that nobody has seen yet.
SWAP_RATE: Final = 4e-5
KINDRED_RATE: Final = 6e-4  # letters that differ only in case or in an accent
EXTRA_RATE: Final = 3e-5
LOSS_RATE: Final = 8e-4
LOOK_ALIKE_RATE: Final = 1e-3  # the least for a pair that `language.toml` lists
CROSSING_COST: Final = 5.5  # OCR mistakes the alphabet once for a word, not letter by letter
OWN_LANGUAGE_SHARE: Final = 0.7  # of the shipped confusions; other languages fill the gaps
PRIOR_OCCURRENCES: Final = 60  # as many printed letters as the shipped confusions count for

# Self-calibration.
CALIBRATION_WORDS: Final = 2500  # distinct doubtful ones; more change the rates little
CALIBRATION_ROUNDS: Final = 3
USUAL_SPELLING: Final = 1.5  # an old spelling in over a fifth of its places is the book's rule

# The search, where half of the time goes. Tighter beams lose the right candidate.
PARSING_BEAM: Final = Beam(width=8, spread=14, results=1)
QUICK_BEAM: Final = Beam(width=8, spread=9.5, results=6)
WIDE_BEAM: Final = Beam(width=32, spread=12.5, results=8)
JOINING_BEAM: Final = Beam(width=6, spread=9, results=3)
CROSSING_BEAM: Final = Beam(width=16, spread=12, results=5)
UNLISTED_BEAM: Final = Beam(width=6, spread=9, results=4)
WELL_EXPLAINED: Final = 17.0  # a doubtful word with no cheaper cure is worth the wide beam
SEARCH_MARGIN: Final = 7.5  # how much less likely than the text a candidate may be, before context
RIVAL_MARGIN: Final = 9.5  # the same against the best other candidate
JOINING_MARGIN: Final = 3.0  # against reading the tokens one by one
UNLISTED_MARGIN: Final = 5.5  # any string has neighbours, so these get less room
DOUBT_ALLOWANCE: Final = 2.5  # more for a word in no list, whose letters may still look natural
COSTLIEST_RECASING: Final = 8.5  # past this, the book does not confuse the letter's two cases
LONGEST_SPECK: Final = 4  # characters
FURTHER_JOIN_COST: Final = 1.5  # lost spaces come in runs, so all but the first are cheap
SPLIT_MARGIN: Final = 8.0  # context favours real words far more than it does one long unknown one

# A word's probability.
LOCAL_SHARE: Final = 0.5  # of the words, those best predicted by a long book itself
OWN_WORD_WEIGHT: Final = 2  # in the character model, against a dictionary's word
CHARACTER_SAMPLE: Final = 30_000  # of a language's commonest words; more only cost time
PERIOD_SHARES: Final = (0.1, 0.3, 0.5, 0.7, 0.85)  # of older print's frequencies; the best is taken
COMMON_WORD: Final = 6.5  # the costliest of the hundred or so words that hold a sentence together
WEIGHING_ROUNDS: Final = 3
FINAL_MARK_COST: Final = 3.0  # of a last letter that was printed as punctuation
RECASING_COST: Final = 4.0  # where a capital inside the word shows that cases are confused

# The lattice.
EDGE_MARGIN: Final = 8.0  # an edge this much worse than the best is beyond help from context
EDGE_DOUBT_ALLOWANCE: Final = 3.0  # a person wants to see what else a doubtful word may be
LOST_HYPHEN_COST: Final = 4.0
SPLIT_COST: Final = 6.0
FURTHER_SPLIT_COST: Final = 2.0  # spaced letters come in runs
SECONDED_COST: Final = 3.0  # at most, to misread what another reader reads
MISREAD_HYPHEN_COST: Final = 3.0  # at most, for a line's last letter that was its hyphen
MARK_CHANCES: Final = {  # in running text, as shares of its words and marks
    ",": 0.065, ".": 0.045, ";": 0.007, ":": 0.003, "!": 0.004, "?": 0.004, "-": 0.002
}  # fmt: skip
OPENING_CHANCES: Final = {
    ".": 0.97,
    "!": 0.8,
    "?": 0.8,
    ":": 0.4,
    ";": 0.02,
    ",": 0.02,
}  # of a capital
MARK_COST: Final = 2.5  # of an ordinary mark beside a word, which a cure may explain
ODD_MARK_COST: Final = 6.0

# Findings.
SCORING_MARGIN: Final = 7.0  # an edge this far behind the text is not worth the ranker's time
SHOWN_DOUBT: Final = 0.01  # slighter ones would only fill the memory
SHOWN_DELETION: Final = 0.1  # Enter takes the first candidate, so never an unlikely deletion
SHOWN_JOIN: Final = 0.2  # from this chance on, several tokens are one finding

UNSEEN_CHANCE: Final = 0.6  # that text not found on its page should go: asked, but never applied
GAP_MARGIN: Final = 1.5  # a common mark is doubted if a rival comes this near in context
RARE_GAP: Final = 0.004  # punctuation with a smaller share of the gaps is always doubted
SHOWN_GAP_DOUBT: Final = 0.04  # there are too many commas to list each slight doubt

# Automatic edits.
DEFAULT_PRECISION: Final = 0.95
HARM_WEIGHT: Final = 4  # damage to a right word is worse than a miss on a wrong one
TRUTH_SLIPS: Final = 0.025  # of the right edits, those that the ranker's ground truth calls wrong
LEEWAY: Final = 9  # no one edit is more than this many times as risky as the mean that is asked for
LEAST_AUTOMATIC: Final = 0.05  # a less likely candidate is never applied, whatever the threshold
MOST_WORDS_RESTORED: Final = 3  # more are a dropped line, which a person puts in its place
SURE_CHANCE: Final = 0.9
HABIT_PLACES: Final = 4  # so many sure changes of one kind show a habit of the OCR engine
DEBRIS_WORDS: Final = 2  # a mark is taken for dirt once it clings to this many other words

# The errors that raise no flag. These leave the estimate unbiased over sets that were left out.
UNFLAGGED_A_DOUBT: Final = 0.2
UNFLAGGED_A_WORD: Final = 0.002

# How far a person's answers may move the log odds at once, as the variance of a normal prior.
CONFUSION_VARIANCE: Final = 0.8
REAL_WORD_VARIANCE: Final = 2.0  # each occurrence of a real word is a question of its own
READER_VARIANCE: Final = 0.3
NON_WORD_VARIANCE: Final = 12.0
THRESHOLD_VARIANCE: Final = 0.3
