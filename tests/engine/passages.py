"""Short texts for the engine's tests, and a way to put errors into them."""

ENGLISH = """The old mill stood where the river turned to the north, and the miller had lived there
with his daughter for more than twenty years. Every morning he opened the gate above the wheel,
and every evening he shut it again. The farmers of the valley brought their corn in the autumn,
when the leaves were yellow, and they waited in the yard while it was ground. Nobody in the
village could remember a day on which the sound of the water had not been heard in the street.
When the railway came, the miller said that he had no wish to travel, and that the department
which had sent him a letter about his land could send another. He spent the winter writing a
reply. It gave much information about the river and very little about the land, and it was
read with some surprise in London. This is the whole of what is known in Britain about him.
"""

GERMAN = """Die alte Mühle stand dort, wo der Fluß sich nach Norden wendet, und der Müller wohnte
mit seiner Tochter schon seit zwanzig Jahren darin. Ein Theil der Bauern brachte das Getreide
im Herbste, und es mag wohl seyn, daß keiner von ihnen jemals eine andere Mühle gesehen hatte.
Bey gutem Wetter saßen sie vor der Thür und sprachen über die Freyheit und über die Regierung.
Als die Eisenbahn gebaut wurde, wollte der Müller nichts davon wissen und blieb zu Hause.
"""

BULGARIAN = """\
Старата воденица се намира на мястото, където реката завива на север. Воденичарят живее там
с дъщеря си повече от двадесет години. Всяка есен селяните носят жито и чакат в двора по два
часа, докато стане брашното. Преди да започне работа, той взема една проба от всеки чувал и
я гледа дълго. Кучето му е от някаква стара раса и не пуска никого в къщата. Никой не помни
ден, в който да не е имало работа за всички. На стената пише "the best flour in the world".
"""

OLD_RUSSIAN = """\
Старая мельница стояла тамъ, гдѣ рѣка поворачиваетъ на сѣверъ, и мельникъ жилъ въ ней
съ дочерью болѣе двадцати лѣтъ. Каждое утро онъ выходилъ къ колесу и долго смотрѣлъ на воду.
Крестьяне привозили хлѣбъ осенью и ждали на дворѣ, пока будетъ готова мука новаго урожая.
Онъ не имѣлъ никакого желанія ѣхать въ городъ и говорилъ объ этомъ всѣмъ своимъ сосѣдямъ.
"""

FINNISH = """Wanha mylly seisoi siinä, missä joki kääntyy pohjoiseen, ja mylläri oli asunut siellä
tyttärensä kanssa jo monta wuotta. Talonpojat toiwat wiljansa syksyllä ja odottiwat pihalla,
kunnes jauhot oliwat walmiit. Kukaan ei woinut muistaa päiwää, jona weden ääni ei olisi
kuulunut kylään. Hywä oli hänen elää, waikka talwi oli pitkä ja wäkeä kävi harwoin.
"""

# Enough to show that a page is noisy, as the pages with errors on them are.
ENGLISH_NOISE = {
    "the river turned": "tlie river turned",
    "the wheel": "tlie wheel",
    "morning": "moming",
    "village": "viilage",
    "while": "wliile",
    "evening": "eveuing",
}


def misread(text, errors):
    for printed, read in errors.items():
        assert printed in text
        text = text.replace(printed, read, 1)
    return text
