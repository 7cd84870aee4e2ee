"""The parts of a project stand alone."""

import ast
from contextlib import closing
from graphlib import TopologicalSorter
from pathlib import Path

import proofer.project
from proofer import formats
from proofer.progress import unwatched
from proofer.project import answers
from proofer.project.analysis.findings import Tracker, Tuning
from proofer.project.analysis.training import Trainer
from proofer.project.corrected import CorrectedText
from proofer.project.events import Kind
from proofer.project.queue.order import Queue, Scope
from proofer.project.storage import importing
from proofer.project.storage.ledger import Ledger
from proofer.project.storage.log import Log
from proofer.project.storage.sources import Sources
from proofer.project.storage.store import Store


def test_a_question_is_asked_and_answered_with_no_project(engine, book, tmp_path):
    with closing(Store(tmp_path / "store")) as store:
        importing.admit(store, formats.read_book([book]), [], reread=False, recoded=False)
        log = Log(store, sources := Sources(store))
        log.append(Kind.SETUP, data={"language": "en"})
        ledger = Ledger(sources, log.live)
        [checkpoint] = Trainer(sources, engine).checkpoints(log, unwatched)
        tracker = Tracker(sources, ledger, checkpoint)

        before = CorrectedText(sources, ledger, tracker.findings(Tuning()))
        span, _ = Queue(before.findings, ledger, Scope()).first(decisions=0)
        ledger.toggle(log.append(Kind.DECISION, [answers.answer(before, span, "with")]))
        after = CorrectedText(sources, ledger, tracker.findings(Tuning()))
    assert sources.original(span) == "witli" and "witli" not in after.text(sources.span(1))


def test_no_modules_import_each_other():
    folder, needs = Path(proofer.project.__file__).parent, {}
    for path in folder.rglob("*.py"):
        name = ".".join(path.relative_to(folder.parents[1]).with_suffix("").parts)
        needs[name.removesuffix(".__init__")] = [
            (f"{node.module}.{alias.name}", node.module)
            for node in ast.walk(ast.parse(path.read_text("utf-8")))
            if isinstance(node, ast.ImportFrom)
            for alias in node.names
        ]
    graph = {
        name: {module if module in needs else package for module, package in imports}
        for name, imports in needs.items()
    }
    assert "proofer.project.opening" in TopologicalSorter(graph).static_order()
