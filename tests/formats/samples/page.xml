<?xml version="1.0" encoding="UTF-8"?>
<pc:PcGts xmlns:pc="http://schema.primaresearch.org/PAGE/gts/pagecontent/2019-07-15">
 <pc:Metadata>
  <pc:Creator/><pc:Created>2020-01-01T00:00:00Z</pc:Created><pc:LastChange>2020-01-01T00:00:00Z</pc:LastChange>
 </pc:Metadata>
 <pc:Page imageFilename="harbour.png" imageWidth="600" imageHeight="200">
  <pc:ReadingOrder><pc:OrderedGroup id="order">
   <pc:RegionRefIndexed index="2" regionRef="note"/>
   <pc:RegionRefIndexed index="1" regionRef="body"/>
  </pc:OrderedGroup></pc:ReadingOrder>
  <pc:TextRegion id="note">
   <pc:Coords points="10,150 400,150 400,190 10,190"/>
   <pc:TextEquiv><pc:Unicode>A region with
no lines</pc:Unicode></pc:TextEquiv>
  </pc:TextRegion>
  <pc:TextRegion id="body">
   <pc:Coords points="10,10 500,10 500,120 10,120"/>
   <pc:TextLine id="l1" custom="readingOrder {index:0;} textStyle {offset:13; length:6;italic:true;}">
    <pc:Coords points="10,10 410,10 410,40 10,40"/>
    <pc:Baseline points="10,35 410,35"/>
    <pc:Word id="w1">
     <pc:Coords points="10,10 70,10 70,40 10,40"/>
     <pc:Glyph id="g1"><pc:Coords points="10,10 30,40"/><pc:TextEquiv><pc:Unicode>T</pc:Unicode></pc:TextEquiv></pc:Glyph>
     <pc:Glyph id="g2"><pc:Coords points="30,10 50,40"/><pc:TextEquiv index="1"><pc:Unicode>b</pc:Unicode></pc:TextEquiv><pc:TextEquiv index="2" conf="0.3"><pc:Unicode>h</pc:Unicode></pc:TextEquiv></pc:Glyph>
     <pc:Glyph id="g3"><pc:Coords points="50,10 70,40"/><pc:TextEquiv><pc:Unicode>e</pc:Unicode></pc:TextEquiv></pc:Glyph>
     <pc:TextEquiv conf="0.4"><pc:Unicode>Tbe</pc:Unicode></pc:TextEquiv>
     <pc:TextStyle bold="true"/>
    </pc:Word>
    <pc:Word id="w2">
     <pc:Coords points="90,10 270,10 270,40 90,40"/>
     <pc:TextEquiv><pc:Unicode>oldferry</pc:Unicode></pc:TextEquiv>
    </pc:Word>
    <pc:Word id="w3" custom="textStyle {offset:0; length:6;italic:true;}">
     <pc:Coords points="290,10 410,10 410,40 290,40"/>
     <pc:TextEquiv><pc:Unicode>retum-</pc:Unicode></pc:TextEquiv>
    </pc:Word>
    <pc:TextEquiv><pc:PlainText>Tbe oldferry retum-</pc:PlainText><pc:Unicode>Tbe oldferry retum-</pc:Unicode></pc:TextEquiv>
   </pc:TextLine>
   <pc:TextLine id="l2" custom="readingOrder {index:1;} sic {offset:11; length:9;}">
    <pc:Coords points="10,50 310,50 310,80 10,80"/>
    <pc:TextEquiv index="1"><pc:Unicode>ccl, cmp ty 8 un</pc:Unicode></pc:TextEquiv>
    <pc:TextEquiv index="0"><pc:Unicode>cd, emp ty &amp; un</pc:Unicode></pc:TextEquiv>
   </pc:TextLine>
   <pc:TextLine id="l3">
    <pc:Coords points="10,90 110,90 110,120 10,120"/>
    <pc:Word id="w4"><pc:Coords points="10,90 110,120"/><pc:TextEquiv><pc:Unicode><![CDATA[seen.]]></pc:Unicode></pc:TextEquiv></pc:Word>
   </pc:TextLine>
   <pc:TextEquiv><pc:Unicode>Tbe oldferry retum-
cd, emp ty &amp; un
seen.</pc:Unicode></pc:TextEquiv>
  </pc:TextRegion>
 </pc:Page>
</pc:PcGts>
