import pytest
from click.testing import CliRunner

from proofer.cli import main

SWEDISH = """
Det var en gång en liten fiskare som bodde vid sjön med sin hustru och sina två söner.
Varje morgon rodde han ut på sjön och lade sina nät, och varje kväll drog han upp dem igen.
Hustrun satt hemma i stugan och lagade näten, medan sönerna högg ved i skogen bakom gården.
En dag fick fiskaren en stor gädda som kunde tala, och hon bad honom att släppa henne fri.
Han gjorde som hon ville, och sedan den dagen var hans nät alltid fulla av fisk.
Grannarna undrade mycket över hans lycka, men han berättade aldrig för någon vad som hade hänt.
När han blev gammal fick sönerna ärva både båten och stugan, och de levde där i många år.
"""


@pytest.fixture
def swedish():
    return SWEDISH


@pytest.fixture
def dictionary():
    """Runs `proofer dictionary`, which must succeed unless `fails`, and returns what it printed."""

    def run(*arguments, fails=False):
        result = CliRunner().invoke(
            main, ["dictionary", *map(str, arguments)], catch_exceptions=False
        )
        assert result.exit_code == int(fails), result.output
        if fails:
            assert len(result.stderr.splitlines()) == 1
        return result.stderr if fails else result.stdout

    return run


@pytest.fixture
def write(tmp_path):
    def write(name, content, encoding="utf-8"):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return path

    return write
