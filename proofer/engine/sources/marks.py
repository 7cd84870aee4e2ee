from proofer.engine.index.lattice import Kind
from proofer.engine.sources.request import Proposals, Request
from proofer.engine.strings import picked


def propose(request: Request) -> Proposals:
    types = request.of_kind(Kind.MARK)
    reads = picked(request.book.lattice.reads, types)
    return Proposals.by_type(types, (r[:-1] + ("," if r[-1] == "." else ".") for r in reads))
