"""The commands of the review screen, in the order that the help lists them."""

from proofer.screens.keys import UNDOING, Command, grouped
from proofer.screens.widgets.scans import SEEING

DECIDING = grouped(
    "Deciding",
    Command("accept", "enter", "Accept the answer that the panel gives for Enter", "accept"),
    Command("pick", "1 2 3 4 5 6 7 8 9", "Accept another candidate", numbered=True),
    Command("keep", "space", "Reject the candidates and keep the text", "keep"),
    Command("edit", "e", "Edit the word", "edit"),
    Command("next", "n", "Next flag", "next"),
    Command("previous", "p", "Previous flag"),
    *UNDOING,
)
MENDING = grouped(
    "More ways to decide",
    Command("accept_everywhere", "a", "Accept everywhere in the book"),
    Command("keep_everywhere", "k", "Keep everywhere in the book"),
    Command("add_word", "d", "Add the word to the dictionary"),
    Command("look_up", "w", "Look for more candidates, as for a word that was not flagged"),
    Command("widen_right", "] shift+right", "Take in the next word, and find new candidates"),
    Command("widen_left", "[ shift+left", "Take in the word before"),
    Command("narrow_right", "} ctrl+left", "Leave out the last word"),
    Command("narrow_left", "{ ctrl+right", "Leave out the first word"),
    Command("edit_line", "l", "Edit the whole line"),
    Command("insert_line", "I", "Type in a line that the OCR dropped"),
    Command("delete", "delete", "Delete the word, with its space"),
    Command("delete_line", "K", "Delete the whole line, such as one read from a picture"),
    Command("join", "j", "Join the word to the next"),
    Command("split", "s", "Split the word"),
    Command("defer", "z", "Defer: ask again at the end"),
    Command("note", "t", "Write a note on the word"),
    Command("illegible", "i", "Mark the word illegible"),
    Command("mark_furniture", "H", "Take the line for a running head, or other page furniture"),
    Command("line_read", "m", "Mark the line as read, which freezes it"),
    Command("page_read", "M", "Mark the page as read, which freezes it"),
)
LISTING = grouped(
    "Lists and batches",
    Command("concordance", "c", "Concordance of the word"),
    Command("confusion", "C", "Concordance of a confusion or a character in the word"),
    Command("replace", "r", "Find and replace"),
    Command("replace_pattern", "R", "Find and replace by regular expression"),
    Command("automatic", "A", "Automatic edits, least certain first"),
    Command("set_aside", "D", "Deferred, noted and illegible words"),
    Command("sweep", "S", "Closing sweep"),
    Command("furniture", "F", "Page furniture: running heads, page numbers and the like"),
    Command("changes_by", "", "What one person changed"),
    Command("progress", "P", "Progress, and how many errors are left"),
)
MOVING = grouped(
    "Moving about",
    Command("right", "right", "Next word"),
    Command("left", "left", "Previous word"),
    Command("down", "down", "Line below"),
    Command("up", "up", "Line above"),
    Command("jump", "; J", "Jump to the word of this line that has the letter typed next"),
    Command("next_doubt", "tab", "Next doubt of any kind, however faint"),
    Command("page_down", "pagedown", "A screenful down"),
    Command("page_up", "pageup", "A screenful up"),
    Command("first", "home", "First word of the book"),
    Command("last", "end", "Last word of the book"),
    Command("go_to_page", "g", "Go to page"),
    Command("search", "/", "Search"),
    Command("search_again", "f f3", "Next match of the search"),
    Command("order", "o", "Order of the flags: most useful first, or reading order"),
    Command("read_through", "L", "Read straight through, a line a key, or stop doing so"),
)
PROJECT = grouped(
    "The project",
    Command("export", "x", "Export the corrected files", "export"),
    Command("export_as", "X", "Export a PDF, an e-book, ground truth or a report"),
    Command("precision", "%", "Set the share of automatic edits that should be exactly right"),
    Command("notices", "", "What was read, and what was left out"),
    Command("misfits", "", "Decisions that no longer fit a page that was read again"),
    Command("failures", "", "Pages that could not be read"),
    Command("tune", "T", "Tune the threshold and the weights"),
    Command("label", "", "Label words with their typeface"),
)

KEYS = (*DECIDING, *MENDING, *LISTING, *MOVING, *grouped("The scan", *SEEING), *PROJECT)
