"""What the same misreading turned out to be in the text that the model was trained on."""

from proofer.engine.index.lattice import Kind
from proofer.engine.sources.request import Proposals, Request


def propose(request: Request) -> Proposals:
    memory, reads = request.book.knowledge.memory, request.book.lattice.reads
    return Proposals.of(
        (number, text)
        for number in (request.of_kind(Kind.TOKEN, Kind.MERGE).tolist() if memory else ())
        if reads[number] in memory
        for text, _ in memory[reads[number]].most_common(3)
    )
