import pytest
from click.testing import CliRunner

from proofer.cli import main

NORWEGIAN = """
Det var en gang en liten fisker som bodde ved sjøen med kona si og de to sønnene sine.
Hver morgen rodde han ut på sjøen for å sette garn, og hver kveld dro han dem opp igjen.
Kona satt hjemme i stua og bøtte garnene, mens sønnene hogg ved i skogen bak gården.
En dag fikk fiskeren en stor gjedde som kunne snakke. «Jeg har ikke gjort deg noe,» sa den,
«men du kan få alt du vil av meg, så sant du er snill og slipper meg fri fra garnet.»
Han gjorde som den ville, og etter den dagen var garnene hans alltid fulle av fisk.
Naboene undret seg mye over at han var så heldig, men han sa aldri et ord om det til noen.
Da han ble gammel, fikk sønnene arve både båten og stua, og de levde der i mange år.
"""


@pytest.fixture
def norwegian():
    return NORWEGIAN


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
