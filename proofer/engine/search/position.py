"""One position of a walk: which paths reach it?

A position gathers its paths from the earlier ones, faithful steps first, since those set the bound
that rules out most misreadings unseen.
"""

from proofer.engine.arrays import Array
from proofer.engine.channel.variants import Place
from proofer.engine.jit import Record, count_bits, helper, inlined, int64
from proofer.engine.search.beam import (
    MOST_PATHS,
    Frontier,
    estimate_of,
    estimate_on,
    path_on,
    rank,
    ticket_of,
)
from proofer.engine.search.drafts import CAPITAL, SMALL
from proofer.engine.search.graph import (
    ENDED,
    FINAL,
    LAST_SIBLING,
    LETTER_BITS,
    WordGraph,
    child_of,
)
from proofer.engine.search.moves import MOST_SLACK, OPENINGS, Moves

MOST_PARTS = 3
_SHORTEST_PART = 3  # of a compound
_LETTERS = (1 << LETTER_BITS) - 1
_FAILED = 1 << 30
_NEW_WORD = 16  # in quarter nats: about the least that the word after a joint will cost
_ANYWHERE, _START, _END, _JOINT, _COMPOUND = map(int, Place)


@inlined
def gather(graph: WordGraph, moves: Moves, frontier: Frontier, position: int, new: int) -> int:
    """Rank the paths that reach a position, numbering them from `new`. Returns the next number."""
    positions, ranking = frontier.positions, frontier.ranking
    here, origin = positions[position], position - 1
    group = int64(positions[origin].symbol)
    while True:
        # Moves that read nothing rank their paths later in the very list that is being read.
        place = 0
        while place < positions[origin].size and estimate_on(ranking[origin, place]) < here.bound:
            new = _extend(graph, moves, frontier, ranking[origin, place], group, position, new)
            place += 1
        if origin == position or here.last:
            break
        # After the faithful step come moves that read ever more, and then those that read nothing.
        if group < moves.silent:
            group = int64(moves.longer[moves.silent, group])
        else:
            origin -= 1
            group = int64(moves.longer[group, positions[origin].symbol])
        if not group:
            group, origin = moves.silent, position
    while here.size and estimate_on(ranking[position, here.size - 1]) > here.bound:
        here.size -= 1
    return new


@inlined
def _extend(
    graph: WordGraph,
    moves: Moves,
    frontier: Frontier,
    ticket: int,
    group: int,
    position: int,
    new: int,
) -> int:
    """Try on one path each move of a group that it can afford."""
    path, here = frontier.paths[path_on(ticket)], frontier.positions[position]
    node, slack = graph.nodes[path.node], here.bound - path.cost - 1
    openings = node.openings & moves.affordable[group, min(slack, MOST_SLACK)]
    if openings & _LETTERS and group >= moves.silent:
        openings &= _promising(graph, int64(node.first_child), moves.cheapest[group], here, slack)
    case = CAPITAL if here.in_capitals or not path.letters else SMALL
    while openings:
        opening = count_bits(~openings & (openings - 1))
        openings &= openings - 1
        least = int64(path.cost)
        if opening == FINAL and path.parts:
            # Whatever follows a word's end seldom costs less than repairing the next letter.
            least += node.final_cost + (here.repair if here.letter else 0)
        bucket = group * OPENINGS + opening
        for number in range(moves.first[bucket], moves.first[bucket + 1]):
            move = moves.moves[number]
            if least + move.cost >= here.bound:
                break
            if move.cases & case:
                new += _admit(graph, frontier, ticket, move, int64(number), position, new)
    return new


@helper
def _promising(graph: WordGraph, child: int, cheapest: Array, here: Record, slack: int) -> int:
    """The openings that stay within the slack once their own cost and the next letter count.

    Most of the walk's time goes here, so the loop has no branch to mispredict.
    """
    promising, last = ~_LETTERS, False
    while not last:
        node = graph.nodes[child]
        bit, dead_end = int64(graph.bit[node.letter]), ~node.openings >> here.bit & 1
        move_cost = min(cheapest[bit].letter + dead_end * here.repair, int64(cheapest[bit].other))
        promising |= (node.cost + move_cost <= slack) << bit
        child, last = child + 1, node.openings >> LAST_SIBLING > 0
    return promising


@inlined
def _admit(
    graph: WordGraph,
    frontier: Frontier,
    ticket: int,
    move: Record,
    number: int,
    position: int,
    new: int,
) -> int:
    """Make path `new` by one move from the ticket's. Returns 1 if it is kept, and else 0."""
    nodes, (paths, positions, ranking, spread) = graph.nodes, frontier
    path, here, joins = paths[path_on(ticket)], positions[position], move.place >= _JOINT
    reached, cost, letters = _follow(graph, path, move)
    if cost >= here.bound or (joins and (path.parts == MOST_PARTS or not here.letter)):
        return 0
    node = int64(move.target) if move.place >= _END else reached
    estimate = estimate_of(nodes, positions, position, node, cost, _NEW_WORD * joins)
    estimate = cost if here.last else max(estimate, estimate_on(ticket))
    if estimate >= here.bound or new == MOST_PATHS:
        return 0
    spelling = path.spelling * move.scale + move.spelling
    identity = int64(spelling) + int64(nodes[node].first_child) * 0x9E3779B1
    if not rank(ranking, here, position, ticket_of(estimate, new, identity), spread):
        return 0
    paths[new] = path
    child = paths[new]
    child.parent, child.move, child.spelling = path_on(ticket), number, spelling
    child.node, child.cost, child.letters = node, cost, letters
    if move.place >= _END and reached != ENDED:
        child.tags = graph.tags[reached]
    if joins:
        child.letters, child.parts, child.dictionary = 0, path.parts + 1, move.dictionary
        child.owed = _SHORTEST_PART if move.place == _COMPOUND else 1
    return 1


@helper
def _follow(graph: WordGraph, path: Record, move: Record) -> tuple[int, int, int]:
    """The node, the cost and the letters of a path after a move. The cost is vast if it fails."""
    nodes = graph.nodes
    node, cost, letters = int64(path.node), int64(path.cost + move.cost), int64(path.letters)
    for letter in move.lexical:
        if not letter:
            break
        node = child_of(nodes, node, int64(letter), int64(graph.bit[letter]))
        if not node:
            return node, _FAILED, letters
        cost, letters = cost + nodes[node].cost, letters + 1
    misplaced = move.place == _START and path.letters > 0
    misplaced |= node == ENDED and move.place < _JOINT and move.variant >= 0
    if move.place >= _END:
        owed = max(path.owed, _SHORTEST_PART if move.place == _COMPOUND else 1)
        misplaced |= letters < owed or not nodes[node].openings >> FINAL & 1
        cost += nodes[node].final_cost
    return node, _FAILED if misplaced else cost, letters
