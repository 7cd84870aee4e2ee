"""Right text that looks wrong, of which OCR ground truth has too little for the ranker to learn.

Each template has slots for words of the book itself ({w}), names, numbers, units and symbols.
"""

import random
import re
from collections.abc import Callable

ANY_LANGUAGE = """
{w} {n} {unit} {w} {w} {n} {unit}, {w} {w}.
{w} {w} {n}.{d} {unit} × {n} {unit} ({w} {n} {unit}/{unit}).
{x} + {x} = {x}, {w} {x} > {n} {w} {x}({x}) = {d}{x} − {x}{x}.
{w} {w} {x} {w} {w} {x}, {w} {X} {w} {X}{X} {w} {w} {x}{x}.
{Name} {w} {X}. {X}. {Name}, {w} {ROMAN}, {abbr}. {roman}, {abbr}. {n}-{n}.
{Name} {ROMAN}. {w} {w} {ROMAN} {w} {w}; {abbr}. {roman} {w} {abbr}. {roman}.
{w} {w} {opened} {w}, {w} {w}({x}) {w} {opened} {w} [{w} {w}] {w}.
{w} {w}/{w} {w} {w} {symbol} {n}, {w} {X} {symbol} {X} {w} {n} {symbol}.
{w} {X}--- {w} {X}---{x} {w} {x}**{x}, {w} {x}----{x} {w}.
{stutter} {w} {w}? {w} {drawl} {w}!
{Name}   {n}   {n}.{d}   {d} {unit}
{Name} ..... {n}
{w}\t{n}\t—\t{n},{d}\t{abbr}.
{x}) {w} {w}; {x}) {w} {w}; ({roman}) {w} {w}.
§ {n} {w} {w}, {w} §§ {n}, {n} {w} § {d} {w}.
{w} {w} {code} {w} {code}, {w} {n} {unit} {w} {code}.
{w} {w}* {w} {w}† {w} {w} — {w} … {w} {w} ... {w}.
{w} {w} ({latin}) {w} {w} {latin}, {X}. {latin} {w}.
• {w} {w} {w}
{w} {w} “{w} {w}” {w} ‘{w} {w}’ {w}, {w} '{w}' {w} "{w}" {w}.
{w} {w} {w} _{w} {w}_ {w} {w}, &c., {w} & {w}.
"""
BY_LANGUAGE = {
    "en": """
If {x} be the weight and {x} the speed, then {x} is small when {x} is great, as {x} is.
Let {x} stand for the number of men, {x} for the days, and {X} for the work of each in a day.
Suppose that {x} and {x} are known, and that {x} is less than {x} for every {x}.
Join {X} to {X}, and let the line {X}{X} meet the circle at {X}; then {x}{x} is the chord.
The word is spelt with an {x}, and the {x} is not sounded before {x} or {x}.
It stood {n} {unit} high, was {d} {unit} thick, and held about {n} {unit} of water.
They paid ${n}, or £{n} {d}s. {d}d., for {d} {unit} of it, and $ {n} more at {d} p.m.
Class {X} and class {X} are described in bk. {roman}, and type {X} in pt. {roman}.
A solution of {code} was warmed with {n} {unit} of {code} at pH {d}.
We take {x} terms of the first and {x} of the second, which gives {x}{x} in all.
""",
    "de": """
Es sei {x} größer als {x}, und {x} eine ganze Zahl; dann ist {x}{x} die Fläche.
Der Kasten war {n} {unit} lang u. {d} {unit} breit, z. B. bei Nr. {n}, vgl. Bd. {ROMAN}, S. {n} ff.
Nach § {n} des Vertrags und § {d} Abs. {d} zahlt jeder {n} Thlr. {d} Sgr.
""",
    "fr": """
Soit {x} plus grand que {x}, et {x} un nombre entier ; la droite {X}{X} passe par {X}.
Il mesure {n} {unit} sur {d} {unit} et coûte {n} fr. {d} c. ; voir t. {ROMAN}, p. {n}, ch. {roman}.
""",
}
_UNITS = """
    mm cm m km mg g kg ml cc lb oz ft in yd cwt qr dr gr hp kV mA mM Hz mph sq ha hl dz
""".split()  # noqa: SIM905
_SYMBOLS = "→←↔⇒≈≠≤≥±×÷√∞∑∴∵°℃℉‰µΩαβγπλΔ✓✗★☞♂♀♯♭℔℥ℨ㎝㎏№®™¢¥"
_CODES = """
    NaCl KOH HCl tRNA cDNA pKa dB kWh MHz iPad eBook McCoy DiMaggio H2SO4 CO2 A4 M16 PhD
""".split()  # noqa: SIM905
_ABBREVIATIONS = "vol ch p pp fig pl no sect ib cf tab cap lib fol ff v".split()  # noqa: SIM905
_ROMAN = "ii iii iv v vi vii viii ix xi xii xiv xv xix xx xxi xl li lv ci cx".split()  # noqa: SIM905


def as_verse(prose: str, lines: int, seed: int) -> str:
    """Short lines that open with capitals, and end at a mark where there is one."""
    start = random.Random(seed).randrange(max(1, len(prose) - 50 * lines))
    words = " ".join(prose[start : start + 50 * lines].split()[1:-1]) + " "
    verses = re.findall(r"(?:.{18,44}[,;.!?]|.{24,40}) ", words)
    return "\n".join(verse[0].upper() + verse[1:-1] for verse in verses)


def citing(prose: str, seed: int) -> str:
    """With a section of some law cited after a few of its short words."""
    chance = random.Random(seed)

    def cited(word: re.Match[str]) -> str:
        return f"{word[0]}§ {chance.randint(1, 99)} " if chance.random() < 0.3 else word[0]

    return re.sub(r"(?<= )[^\W\d]{2,4} ", cited, prose)


def odd_text(language: str, prose: str, latin: list[str], lines: int, seed: int) -> str:
    chance = random.Random(seed)
    words = re.findall(r"(?<= )[^\W\d_]+(?= )", prose)
    small, names = [w for w in words if w.islower()], [w for w in words if w.istitle()] or ["Anna"]
    place = chance.randrange(len(small))

    def word() -> str:
        nonlocal place
        place += 1  # in their order, so that they fit each other as words do
        return small[place % len(small)]

    def opened() -> str:
        text, (opening, closing) = word(), chance.choice(["[]", "[]", "()"])
        low, high = chance.choice([(0, 1), (len(text) // 2, len(text)), (1, max(2, len(text) - 1))])
        return f"{text[:low]}{opening}{text[low:high]}{closing}{text[high:]}"

    slots: dict[str, Callable[[], object]] = {
        "w": word,
        "opened": opened,
        "Name": lambda: chance.choice(names),
        "n": lambda: chance.randint(10, 400),
        "d": lambda: chance.randint(2, 9),
        "x": lambda: chance.choice("abcdefhkmnpqrstuvxyz"),
        "X": lambda: chance.choice("ABCDEFGHKLMNPQRSTXY"),
        "unit": lambda: chance.choice(_UNITS),
        "symbol": lambda: chance.choice(_SYMBOLS),
        "code": lambda: chance.choice(_CODES),
        "abbr": lambda: chance.choice(_ABBREVIATIONS),
        "roman": lambda: chance.choice(_ROMAN),
        "ROMAN": lambda: chance.choice(_ROMAN).upper(),
        "latin": lambda: f"{chance.choice(latin).title()} {chance.choice(latin)}",
        "stutter": lambda: f"{(text := word())[0].upper()}-{text[0]}-{text}",
        "drawl": lambda: (text := word()) + 2 * text[-1],
    }
    templates = (ANY_LANGUAGE + 2 * BY_LANGUAGE.get(language, "")).strip().splitlines()
    chosen = chance.choices([template for template in templates if template], k=lines)
    filled = (re.sub(r"\{(\w+)\}", lambda slot: str(slots[slot[1]]()), line) for line in chosen)
    return "\n".join(
        line.capitalize()[0] + line[1:] if line[:2].isalpha() else line for line in filled
    )
