"""A book is what its folder means: each page once, in order, and all else named."""

import zipfile
from pathlib import Path

import pytest

from proofer import ProoferError, formats, zips

PAGE = (
    '<PcGts xmlns="http://schema.primaresearch.org/PAGE/gts/pagecontent/2019-07-15">'
    '<Page imageFilename="C:\\work\\scan.tif" imageWidth="900" imageHeight="900">'
    '<TextRegion id="r"><TextLine id="l"><Coords points="0,0 800,0 800,40 0,40"/>'
    "<TextEquiv><Unicode>{}</Unicode></TextEquiv></TextLine></TextRegion></Page></PcGts>"
).format
ALTO = (
    "<alto><Layout><Page><TextBlock><TextLine>"
    '<String CONTENT="{}"/></TextLine></TextBlock></Page></Layout></alto>'
).format
HOCR = (
    "<html><body><div class='ocr_page' title='image \"{1}\"; bbox 0 0 900 900'>"
    "<span class='ocr_line' title='bbox 0 0 800 40'>{0}</span></div></body></html>"
).format
FERRY, MILL = "The ferry left at dawn with six men", "A mill stood on the other bank"


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def plant(files):
    for name, content in files.items():
        (path := Path("in", name)).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content, "utf-8")


def pack(name, files):
    Path("in").mkdir(exist_ok=True)
    with zipfile.ZipFile(Path("in", name), "w", zipfile.ZIP_DEFLATED) as archive:
        for member, content in files.items():
            archive.writestr(member, content)


def books(given="in", **options):
    listings = formats.list_books([Path(given)], **options)
    return [[source.name for source in it.sources] for it in listings if it.sources]


def left_out():
    return {
        path.relative_to("in").as_posix(): reason
        for listing in formats.list_books([Path("in")])
        for reason, paths in listing.left_out.items()
        for path in paths
    }


def mets(groups, order):
    """`groups` has each group's addresses, one for each page. `order` numbers the pages."""
    files = "".join(
        f'<fileGrp USE="{group}">'
        + "".join(
            f'<file ID="{group}{n}"><FLocat xlink:href="{address}"/></file>'
            for n, address in enumerate(addresses)
        )
        + "</fileGrp>"
        for group, addresses in groups.items()
    )
    pages = "".join(
        f'<div TYPE="page" ORDER="{number}">'
        + "".join(f'<fptr FILEID="{group}{n}"/>' for group in groups)
        + "</div>"
        for n, number in enumerate(order)
    )
    return (
        '<mets xmlns="http://www.loc.gov/METS/" xmlns:xlink="http://www.w3.org/1999/xlink">'
        f'<fileSec>{files}</fileSec><structMap TYPE="LOGICAL"><div/></structMap>'
        f'<structMap TYPE="PHYSICAL"><div>{pages}</div></structMap></mets>'
    )


def test_a_page_is_read_from_its_richest_format_and_the_choice_is_stated():
    plant({"p1.txt": FERRY, "p1.xml": ALTO(FERRY), "p1.hocr": HOCR(FERRY, ""), "p2.txt": MILL})
    book = formats.read_book([Path("in")])
    assert book.names == ["p1.hocr", "p2.txt"]
    assert book.notices == [
        "In in, left out p1.txt and p1.xml: the same text is read from the hOCR files."
    ]


@pytest.mark.parametrize(
    ("rich", "poor"),
    [
        ("Island/page", "Island/txt"),
        ("page/vol 1", "text/vol 1"),
        ("Vol_1-PAGE", "vol 1 text"),
        ("page", "."),
        ("from Transkribus", "Abschrift"),
    ],
)
def test_formats_in_neighbouring_folders_are_one_book(rich, poor):
    plant({f"{rich}/1.xml": PAGE(FERRY), f"{rich}/3.xml": PAGE(MILL)})
    plant({f"{poor}/{n}.txt": text for n, text in enumerate([FERRY, "Only here", MILL], 1)})
    assert books() == [[f"{rich}/1.xml", Path(poor, "2.txt").as_posix(), f"{rich}/3.xml"]]
    assert len(left_out()) == 2


def test_volumes_whose_pages_share_their_names_stay_apart():
    plant({"a/1.xml": PAGE(FERRY), "b/1.txt": MILL, "c/1.txt": MILL, "d/1.png": ""})
    assert books() == [["a/1.xml"], ["b/1.txt"], ["c/1.txt"]]
    assert [*left_out()] == ["d/1.png"]


def test_a_format_with_layout_and_no_text_is_not_the_richest():
    plant({"page/1.xml": PAGE(""), "alto/1.xml": ALTO(FERRY)})
    assert books() == [["alto/1.xml"]]


def test_what_is_no_page_is_named():
    others = ["README.md", "log.txt", "ocr.log", "MD5SUMS", "manifest-sha256.txt", "1.txt.bak"]
    plant(dict.fromkeys([*others, "1.txt", "prolog.txt", ".DS_Store"], FERRY))
    plant({"meta.xml": '<?xml version="1.0"?><metadata/>', "sub/1.txt": MILL})
    Path("in/loop").symlink_to("loop")
    Path("in/link").symlink_to("sub")
    assert books() == [["1.txt", "prolog.txt"], ["sub/1.txt"]]
    assert left_out().keys() == {*others, "meta.xml", "loop", "link"}


def test_data_in_the_place_of_a_page_is_a_fault():
    plant({"p1.txt": FERRY, "p2.txt": '{"error": 500}', "job.json": '{"pages": 2}'})
    book = formats.read_book([Path("in")])
    assert [path.name for path, _ in book.failures] == ["p2.txt"]
    assert book.notices == ["Left out in/job.json: JSON, not a page of text."]


def test_only_scans_that_no_page_accounts_for_are_unread():
    plant({"1.txt": FERRY, "2.hocr": HOCR(MILL, "/elsewhere/leaf two.tif")})
    plant(dict.fromkeys(["scans/1.png", "scans/leaf two.png", "scans/3.png"], ""))
    unread = [scan for it in formats.list_books([Path("in")]) for scan in it.unread_scans()]
    assert unread == [Path("in/scans/3.png")]


def test_a_text_with_a_page_for_each_scan_accounts_for_them():
    plant({"book.txt": f"{FERRY}\f{MILL}", "a.png": "", "b.png": ""})
    assert not left_out()


def test_an_internet_archive_delivery_is_one_text_with_its_leaves():
    plant({"x_hocr.html": HOCR(FERRY, ""), "x_djvu.txt": FERRY, "__ia_thumb.jpg": ""})
    pack("x_jp2.zip", {"x_jp2/x_0000.jp2": "", "x_jp2/x_0001.jp2": ""})
    assert books() == [["x_hocr.html"]]
    assert left_out().keys() == {"x_djvu.txt", "__ia_thumb.jpg"}


@pytest.fixture
def workspace():
    groups = {
        "IMG": ["IMG/i%20b.tif", "file:///old/place/IMG/ia.tif"],
        "SEG": ["SEG/b.xml", "SEG/a.xml"],
        "FIRST": ["FIRST/b.xml", "FIRST/a.xml"],
        "BEST": ["https://example.org/BEST/b.xml", "BEST/a.xml"],
        "GT": ["GT/b.xml", "GT/a.xml"],
    }
    plant({"mets.xml": mets(groups, [10, 9]), "IMG/i b.tif": "", "IMG/ia.tif": ""})
    for group in [*groups][1:]:
        plant({f"{group}/{n}.xml": PAGE("" if group == "SEG" else group) for n in "ab"})


@pytest.mark.parametrize("given", ["in", "in/mets.xml"])
def test_mets_gives_the_pages_their_order_and_their_images(workspace, given):
    book = formats.read_book([Path(given)])
    assert book.names == ["BEST/a.xml", "BEST/b.xml"]
    assert [page.pages[0].image for page in book.documents] == ["../IMG/ia.tif", "../IMG/i b.tif"]
    assert "--file-group" in book.notices[0] and len(left_out()) == 6


def test_a_file_group_can_be_chosen(workspace):
    assert books(file_group="first") == [["FIRST/a.xml", "FIRST/b.xml"]]
    with pytest.raises(ProoferError, match="one of these: SEG, FIRST, BEST, GT"):
        formats.read_book([Path("in")], file_group="LAST")
    with pytest.raises(ProoferError, match="no METS"):
        books("in/BEST", file_group="BEST")


def test_pages_that_mets_and_the_folder_do_not_share_are_named():
    Path("secret.txt").write_text(MILL)
    plant({"mets.xml": mets({"TEXT": ["z.txt", "../secret.txt", "a.txt"]}, [1, 2, 3])})
    plant({"a.txt": FERRY, "z.txt": FERRY, "extra.txt": FERRY})
    book = formats.read_book([Path("in")])
    assert book.names == ["z.txt", "a.txt"]
    assert "lists ../secret.txt, which is not there" in str(book.failures[0][1])
    assert [*left_out()] == ["extra.txt"]


def test_pages_outlive_a_broken_mets():
    plant({"mets.xml": "<mets><fileSec>", "a.txt": FERRY})
    book = formats.read_book([Path("in")])
    assert book.names == ["a.txt"] and "malformed" in str(book.failures[0][1])


def test_a_zip_archive_is_a_folder():
    files = {"b/page/1.xml": PAGE(FERRY), "b/txt/1.txt": FERRY, "b/1.png": "", "__MACOSX/._1": ""}
    pack("export.zip", files)
    assert books() == [["export/b/page/1.xml"]]
    book = formats.read_book([Path("in/export.zip")])
    (document,) = book.documents
    assert (book.names, document.text.strip()) == (["b/page/1.xml"], FERRY)
    assert document.pages[0].image == "../1.png" and zips.is_file(Path("in/export.zip/b/1.png"))


def test_no_name_in_an_archive_leads_out_of_it():
    pack("a.zip", dict.fromkeys(["../../1.txt", "/etc/2.txt", "C:\\etc\\3.txt"], FERRY))
    assert books("in/a.zip") == [["1.txt"], ["etc/2.txt", "etc/3.txt"]]


def test_an_archive_beside_its_own_pages_is_not_read_again():
    plant({"a/1.txt": FERRY, "b/1.txt": MILL})
    pack("a.zip", {"1.txt": FERRY})
    pack("download.zip", {"b/1.txt": MILL})
    pack("b/backup.zip", {"old/1.txt": MILL})
    assert books() == [["a/1.txt"], ["b/1.txt"]] and len(left_out()) == 3


def test_a_damaged_archive_is_one_failure():
    plant({"a.zip": "PK cut short", "b/1.txt": MILL})
    book = formats.read_book([Path("in")])
    assert book.names == ["b/1.txt"] and "archive cannot be read" in str(book.failures[0][1])
