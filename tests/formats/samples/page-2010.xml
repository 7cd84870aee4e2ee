<PcGts xmlns="http://schema.primaresearch.org/PAGE/gts/pagecontent/2010-03-19">
<Page imageFilename="harbour.tif" imageWidth="600" imageHeight="200"><TextRegion id="r"><Coords/>
<TextLine id="l1"><Coords><Point x="10" y="10"/><Point x="270" y="40"/></Coords>
<Word id="w1"><Coords><Point x="10" y="10"/><Point x="70" y="40"/></Coords><TextEquiv><PlainText/><Unicode>Tbe</Unicode></TextEquiv></Word>
<Word id="w2"><Coords><Point x="90" y="10"/><Point x="270" y="40"/></Coords><TextEquiv><PlainText/><Unicode>oldferry</Unicode></TextEquiv></Word>
<TextEquiv><PlainText/><Unicode>Tbe oldferry</Unicode></TextEquiv></TextLine>
</TextRegion></Page></PcGts>
