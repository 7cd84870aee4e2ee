import zipfile

import pytest
from PIL import Image

from proofer import formats
from proofer.outputs import Outputs
from proofer.scans import ppocr
from proofer.scans.lines import VerifiedLine, write_lines
from proofer.scans.strips import Strip
from tests.printing import FERRY, MILL, hocr_page, printed


def exported(path, name="page.xml"):
    """Each pair's name, text and what its image shows; and what was left out."""
    document = formats.read(path)
    lines = [VerifiedLine(document, name, a, b, document.text[a:b]) for a, b, _ in document.lines]
    with Outputs(path.parent / "out") as outputs:
        write_lines(lines, outputs)
    pairs = {
        image.stem: (
            image.with_suffix(".gt.txt").read_text().removesuffix("\n"),
            ppocr.read_line(Strip(Image.open(image))).text,
        )
        for image in sorted(outputs.folder.glob("*.png"))
    }
    return pairs, [str(error) for _, error in outputs.failures]


def alto(pages, unit="pixel", size='WIDTH="700" HEIGHT="212"', scale=1):
    def line(row, text):
        sides = zip(("HPOS", "VPOS", "WIDTH", "HEIGHT"), (40, 42 + 44 * row, 600, 33), strict=True)
        place = " ".join(f'{name}="{value * scale}"' for name, value in sides)
        return f'<TextLine {place}><String CONTENT="{text}"/></TextLine>'

    blocks = ("".join(map(line, range(9), page)) for page in pages)
    layout = "".join(f"<Page {size}><TextBlock>{block}</TextBlock></Page>" for block in blocks)
    return (
        f"<alto><Description><MeasurementUnit>{unit}</MeasurementUnit><sourceImageInformation>"
        f"<fileName>1.png</fileName></sourceImageInformation></Description>"
        f"<Layout>{layout}</Layout></alto>"
    )


def twins(lines):
    return [(line, line) for line in lines]


def test_lines_export_as_pairs_that_trainers_take(tmp_path):
    printed(MILL, tmp_path / "1.png")
    (tmp_path / "1.hocr").write_text(hocr_page(MILL))
    pairs, failures = exported(tmp_path / "1.hocr", "vol 1/p.1.xml")
    assert (list(pairs.values()), failures) == (twins(MILL), [])
    assert next(iter(pairs)) == "vol_1_p_1_0001"


def test_a_later_page_never_gets_the_first_page_s_image(tmp_path):
    printed(MILL, tmp_path / "1.png")
    (tmp_path / "all.xml").write_text(alto([MILL, FERRY]))
    pairs, (failure,) = exported(tmp_path / "all.xml")
    assert (list(pairs.values()), "3 lines left out" in failure) == (twins(MILL), True)
    printed(FERRY, tmp_path / "2.png")
    assert list(exported(tmp_path / "all.xml")[0].values()) == twins(MILL + FERRY)


@pytest.mark.parametrize("scan", [printed(FERRY), printed([""] * 3), printed(MILL + FERRY)])
def test_the_scan_of_another_page_gives_no_pair(tmp_path, scan):
    scan.save(tmp_path / "1.png")
    (tmp_path / "1.hocr").write_text(hocr_page(MILL))
    pairs, (failure,) = exported(tmp_path / "1.hocr")
    assert (pairs, "3 lines left out" in failure) == ({}, True)


@pytest.mark.parametrize(("unit", "per_inch"), [("mm10", 254), ("inch1200", 1200)])
def test_other_units_need_a_page_size_or_a_resolution(tmp_path, unit, per_inch):
    (tmp_path / "1.xml").write_text(alto([MILL], unit, "", per_inch / 600))
    printed(MILL, tmp_path / "1.png")
    assert "states no resolution" in exported(tmp_path / "1.xml")[1][0]
    printed(MILL).save(tmp_path / "1.png", dpi=(600, 600))
    assert list(exported(tmp_path / "1.xml")[0].values()) == twins(MILL)


@pytest.mark.parametrize("packed", [False, True])
def test_page_n_of_an_archive_item_finds_the_nth_leaf(tmp_path, packed):
    leaves = tmp_path / ("loose" if packed else "book_jp2")
    for number, lines in enumerate((MILL, FERRY)):
        printed(lines, leaves / f"book_{number:04}.jp2")
    if packed:
        with zipfile.ZipFile(tmp_path / "book_jp2.zip", "w") as archive:
            for leaf in leaves.iterdir():
                archive.write(leaf, f"book_jp2/{leaf.name}")
    pages = (hocr_page(lines, "https://archive.org/todo") for lines in (MILL, FERRY))
    (tmp_path / "book_hocr.html").write_text("".join(pages))
    assert list(exported(tmp_path / "book_hocr.html")[0].values()) == twins(MILL + FERRY)


def page_xml(regions):
    root = '<PcGts xmlns="http://schema.primaresearch.org/PAGE/gts/pagecontent/2019-07-15">'
    page = '<Page imageFilename="1.png" imageWidth="700" imageHeight="212">'
    return f'{root}{page}<TextRegion id="r">{regions}</TextRegion></Page></PcGts>'


def outlined(points, text):
    return f'<Coords points="{points}"/><TextEquiv><Unicode>{text}</Unicode></TextEquiv>'


def test_a_skewed_line_is_cut_out_alone(tmp_path):
    rising = (1, 0, 0, 0.05, 1, 0)
    printed(MILL).transform((700, 212), Image.AFFINE, rising, 2, fillcolor=255).save(
        tmp_path / "1.png"
    )
    corners = (f"40,{y - 2} 600,{y - 30} 600,{y + 3} 40,{y + 31}" for y in (42, 86, 130))
    lines = (f"<TextLine>{line}</TextLine>" for line in map(outlined, corners, MILL))
    (tmp_path / "1.xml").write_text(page_xml("".join(lines)))
    assert list(exported(tmp_path / "1.xml")[0].values()) == twins(MILL)
    assert all(Image.open(path).height < 48 for path in tmp_path.glob("out/*.png"))


@pytest.mark.parametrize("joint", ["\n", " "])
def test_a_region_with_no_lines_is_reported(tmp_path, joint):
    printed(MILL, tmp_path / "1.png")
    (tmp_path / "1.xml").write_text(page_xml(outlined("0,0 699,211", joint.join(MILL))))
    pairs, (failure,) = exported(tmp_path / "1.xml")
    assert (pairs, "left out" in failure) == ({}, True)
