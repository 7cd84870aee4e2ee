"""What a file is, told from how it begins: one of the formats, or something that is no page."""

import re
from typing import NamedTuple

from proofer.formats.markup.html import BORROWED, ELEMENTS

HEAD = 2**16  # characters that are looked at

_PROLOGUE = r"\s*(?:(?:<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^>\[]*(?:\[.*?\]\s*)?>)\s*)*+"
JSON_COMMENTS = r"\s*(?:(?://[^\n]*+|#[^\n]*+|/\*.*?\*/)\s*)*+"


def root_element(name: str) -> str:
    return rf"{_PROLOGUE}<(?:[\w.-]+:)?(?:{name})[\s/>]"


def _json_with(key: str) -> str:
    return rf"""{JSON_COMMENTS}(?:\[\s*)?\{{(?=\s*").*?"(?:{key})"\s*:"""


# What each format's content begins with, in the order in which they are tried.
SIGNATURES = {
    "tei": root_element("TEI"),
    "alto": root_element("alto"),
    "page": root_element("PcGts"),
    "abbyy": root_element(
        r"document(?=[^>]*FineReader|[^>]*>\s*<(?:\w+:)?page\s)"
        r"|page(?=\s[^>]*resolution=|[^>]*>\s*<(?:\w+:)?block\s[^>]*blockType)"
    ),
    "djvu": root_element("DjVuXML"),
    "miniocr": root_element(r"ocr(?=\s*>\s*<[pbl][\s>])"),
    "calamari": _json_with("predictions"),
    "textract": _json_with("BlockType"),
    "azure": _json_with("analyzeResult|readResults"),
    "icdar": r"(?:.{0,999}?\n)?[ \t]*\[OCR_toInput\]",
    "hocr": r"""\s*<.*?\s(?i:class|name)\s*=\s*["']?(?:[\w -]{0,99} )?ocrx?[_-][a-z]""",
    # Its header, even where a spreadsheet has altered the table, or else its first row.
    "tsv": r"(?i:.{0,999}?(?:page.num\W+block.num|block.num\W+page.num))"
    r"|1\t\d+(?:\t0){6}\t\d+\t\d+\t-1",
    "html": rf"(?i:\s*<!DOCTYPE\s+html|{root_element('html')})",
}
_PDF = re.compile(rb"(?:\xef\xbb\xbf)?\s{0,999}%PDF-")  # as some servers send it


class Foreign(NamedTuple):
    """A kind of file that is never read as prose."""

    name: str
    remedy: str = "Give the OCR itself: plain text, hOCR, ALTO, PAGE, ABBYY XML or a PDF."
    is_lines: bool = True  # it could be read line by line, as a list of words


BINARY = Foreign("a binary file")
_IMAGE = Foreign("an image", "Give its OCR; `proofer` makes that from readable images.")
_CONVERT = "Export the OCR as hOCR, ALTO or PAGE, or convert it with ocr-fileformat."
_SAVE_AS_TEXT = "Save it as plain text."
_JSON = Foreign("JSON", _CONVERT, is_lines=False)
_XML = Foreign("XML that is not hOCR, ALTO, PAGE, ABBYY or TEI", _CONVERT, is_lines=False)
_CODE = Foreign("source code")
_SETTINGS = Foreign("a file of settings")
_LOG = Foreign("a log")
_CHECKSUMS = Foreign("a list of checksums")
_TABLE = Foreign("a table of data", "Save its column of text as a plain text file.")

_BY_BYTES = {
    rb"\x89PNG|\xff\xd8\xff|II[*+]\0|MM\0[*+]|\0\0\0\x0cjP|GIF8[79]a|RIFF....WEBP": _IMAGE,
    rb"AT&TFORM": Foreign("a DjVu file", "Extract its text with `djvutoxml`."),
    rb"PK\x03\x04.{26}(?:mimetype|\[Content_Types|_rels/|word/)|\xd0\xcf\x11\xe0|\{\\rtf": Foreign(
        "an office document or an e-book", _SAVE_AS_TEXT
    ),
    rb"PK\x03\x04|.{257}ustar(?:\0| {2}\0)|7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd": Foreign(
        "an archive", "Unpack it first."
    ),
    rb"%!PS": Foreign("PostScript", "Convert it to PDF with `ps2pdf`."),
}
_BY_START = {
    _json_with("textAnnotations|fullTextAnnotation"): Foreign(
        "Google Cloud Vision's JSON", "Convert it to hOCR with ocr-fileformat.", is_lines=False
    ),
    rf"""{JSON_COMMENTS}(?:[\[\s]*+\{{\s*(?:"[^"\n]*"\s*:|\}}[\]\s]*\Z)"""
    r"""|\[[\[\s]*+(?:"[^"\n]*"\s*[,\]]\s*(?:["\[\]\d,]|\Z)"""
    r"|(?:-?[\d.]+\s*,\s*){3}|\]\s*\Z))": _JSON,
    r"\s*<(?:\?xml\s|!DOCTYPE\s|(?!math|svg|div)[\w:.-]+\s[^<>]*xmlns)": _XML,
    r"#! ?/\w+/|<\?php\s": _CODE,
    r"-----BEGIN [A-Z ]+-----": Foreign("a key or a signature"),
    r"%YAML |BagIt-Version:": _SETTINGS,
}
_BY_SUFFIX = {
    r"json[l5c]?|ndjson|ipynb": _JSON,
    r"py|[jt]sx?|mjs|java|[ch](?:pp)?|cc|go|pm|rs|rb|php"
    r"|sh|bash|bat|ps1|sql|s?css|xslt?|dtd|lua|kt": _CODE,
    r"ya?ml|toml|ini|cfg|conf|properties": _SETTINGS,
    r"log": _LOG,
    r"md5|sha\d*|sfv|(?:md5|sha\d+)sums?": _CHECKSUMS,
    r"csv|tsv": _TABLE,
}
_PROSE_SUFFIXES = (".md", ".markdown", ".tex", ".wiki", ".rst", ".adoc", ".org", ".srt", ".vtt")
_MINIFIED = re.compile(r"\w\)\{\w|\w;\}|[\w)]\}\)[;,]|;[a-z-]+:[\w#]")
_DATE = r"\d{4}[-/]\d\d[-/]\d\d|\d\d?[./]\w{2,3}[./]\d{4}|\w{3} +\d+"
_CHECKSUM = r"[0-9a-fA-F]{32,128}(?:\s+\S.*)?|(?:\w+ \(.*\) =|\S+)\s+[0-9a-f]{32,128}"
_LOG_ENTRY = (
    rf"(?:\S+ (?:- \S+ )?)?\[?(?:{_DATE})[T :,]+\d\d:\d\d:\d\d.*"
    r"|\[?(?:\d\d:\d\d:\d\d\S* +\[?)?(?:DEBUG|INFO|WARN|WARNING|ERROR)(?:[\]:]| [a-z\[-]| {2}).*"
    r"|Tesseract Open Source OCR.*|Estimating resolution as \d+|Detected \d+ diacritics"
)
_DECLARATION = (
    r"import [\w.]+(?: as \w+)?;?|from [\w.]+ import .*|import .* from ['\"].*|package [\w:.]+;?"
    r"|# ?(?:include [<\"]|define \w|ifn?def \w|endif).*|(?:def|function|func|fn) [\w$]+ ?\(.*"
    r"|class \w+[(:].*|(?:var|let|const|my|our) [\w$@%{].* = .*|.*[\w)] ?\{|.*\w ?\(.*\);"
    r"|use [\w:]+;|(?:SELECT .* FROM|CREATE TABLE|INSERT INTO) .*"
)
_STATEMENT = (
    rf"{_DECLARATION}|return\b.*[^.,]|(?:else|try|finally):|(?:if|elif|for|while|with|except) .*:"
    r"|[\w.\[\]$]+(?:: .+)? [-+:]?= \S.*|@?[\w.]+\(.*|[\[\]{}()]+[;,]?|[\w-]+: .*;|.*\w_\w.*"
)
_SECTION = r"\[[a-z][\w .-]*\]"
_SETTING = rf"{_SECTION}|(?:- )?[\w.\"-]+(?: ?= ?\S.*|:(?: .+)?)|- \S+"
_ENCODED = r"[A-Za-z0-9+/]{60,}={0,2}"
# A file is of such a kind if most of its lines fit the first pattern, and one fits the second.
# A page of algebra or a glossary has lines like `a = b` and `Haus: house`, but not that one.
_BY_LINES = {
    _CHECKSUMS: (_CHECKSUM, _CHECKSUM),
    _LOG: (_LOG_ENTRY, _LOG_ENTRY),
    _CODE: (_STATEMENT, _DECLARATION),
    _SETTINGS: (_SETTING, rf"{_SECTION}|[a-z]{{2,}}_[a-z_]{{2,}} ?[:=].*"),
    Foreign("encoded data"): (_ENCODED, r"(?=.*\d)(?=.*[+/])" + _ENCODED),
}
# A line that is of none of those kinds. Most pages are told by it, ten times as fast.
_WORDS_ALONE = re.compile(
    r"(?![A-Z]{4}|import |from |return )(?:[^ \d=_{(:]++ ){4}[^=_{]*+(?<![:\d])"
)
_LINES_SAMPLED = 60
_FEWEST_LINES = 3  # but one checksum or line of a log is proof enough
_COMMENT = re.compile(
    r'''/\*.*?(?:\*/|\Z)|""".*?(?:"""|\Z)|^[ \t]*(?:#(?! ?(?:inc|def|if|endif))|//)[^\n]*''',
    re.DOTALL | re.MULTILINE,
)
_FIRST_TAG = re.compile(rf"{_PROLOGUE}<([\w:.-]+)(?:\s[^<>]*)?>(\s*<\w)?", re.DOTALL)
_QUOTED = re.compile(r'"[^"]*"')


def recognise_bytes(data: bytes) -> str | Foreign | None:
    """What a file is, if that shows before it is decoded."""
    if _PDF.match(data):
        return "pdf"
    return next((kind for start, kind in _BY_BYTES.items() if re.match(start, data, re.S)), None)


def recognise(head: str, suffix: str) -> str | Foreign:
    """The format of the file that begins with `head`. A suffix settles only what is prose."""
    for name, start in SIGNATURES.items():
        if re.match(start, head, re.DOTALL):
            return name
    for start, kind in _BY_START.items():
        if re.match(start, head, re.DOTALL):
            return kind
    if _is_xml(head, suffix):
        return _XML
    by_suffix = (kind for names, kind in _BY_SUFFIX.items() if re.fullmatch(names, suffix[1:]))
    if suffix in _PROSE_SUFFIXES:
        return "text"
    return next(by_suffix, None) or _by_lines(head) or "text"


def _is_xml(head: str, suffix: str) -> bool:
    """With no declaration, XML differs from tagged prose in a root that holds other elements."""
    if not (tag := _FIRST_TAG.match(head)):
        return False
    if suffix == ".xml":
        return True
    is_closed = len(head) >= HEAD // 4 or head.rstrip().endswith(f"</{tag[1]}>")
    return tag[1].lower() not in ELEMENTS | BORROWED and bool(tag[2]) and is_closed


def _by_lines(head: str) -> Foreign | None:
    if "```" in head or "\\begin{" in head:  # listings within a text
        return None
    if "}" in head and len(_MINIFIED.findall(head, 0, HEAD // 16)) > 9 and "style=" not in head:
        return _CODE
    sample = head[: HEAD // 4]
    if any(sign in sample for sign in ("/*", "//", "#", '"""')):
        sample = _COMMENT.sub("", sample)
    lines = [it.strip(" ")[:500] for it in sample.splitlines() if it.strip()][:_LINES_SAMPLED]
    stripped = [line.strip() for line in lines]
    is_prose = sum(map(bool, map(_WORDS_ALONE.fullmatch, stripped))) >= len(lines) / 2
    for kind, (usual, proof) in () if is_prose else _BY_LINES.items():
        is_enough = len(lines) >= _FEWEST_LINES or kind in (_CHECKSUMS, _LOG)
        if is_enough and any(map(re.compile(proof).fullmatch, stripped)):
            fitting = sum(map(bool, map(re.compile(usual).fullmatch, stripped)))
            if fitting > len(lines) / 2:
                return kind
    return _TABLE if len(lines) >= _FEWEST_LINES and _is_table(lines) else None


def _is_table(lines: list[str]) -> bool:
    """Rows of equally many fields under a row of names. Print has a space after its commas."""
    rows = [_QUOTED.sub("", line) for line in lines]
    for delimiter in ",;\t":
        count = rows[0].count(delimiter)
        names = lines[0].split(delimiter)
        is_header = all(re.fullmatch(r'"?[^\W\d][\w.-]*"?', name) for name in names)
        if delimiter == "\t":  # a printed table has tabs too, but capitals over its columns
            is_header = is_header and lines[0].islower()
        elif count > 1 and all(names) and not any(f"{delimiter} " in row for row in rows):
            is_header = True
        if count and is_header and all(row.count(delimiter) == count for row in rows[1:][:20]):
            return True
    return False
