<?xml version="1.0" encoding="UTF-8"?>
<alto xmlns="http://www.loc.gov/standards/alto/ns-v4#">
 <Description>
  <MeasurementUnit>pixel</MeasurementUnit>
  <sourceImageInformation><fileName>C:\scans\harbour.tif</fileName></sourceImageInformation>
 </Description>
 <Styles><TextStyle ID="heavy" FONTSIZE="10" FONTSTYLE="bold"/></Styles>
 <Layout>
  <Page ID="p1" PHYSICAL_IMG_NR="1" WIDTH="600" HEIGHT="200">
   <PrintSpace HPOS="0" VPOS="0" WIDTH="600" HEIGHT="200">
    <TextBlock ID="b1" HPOS="10" VPOS="10" WIDTH="500" HEIGHT="70">
     <TextLine ID="l1" HPOS="10" VPOS="10" WIDTH="400" HEIGHT="30">
      <String ID="s1" STYLEREFS="heavy" CONTENT="Tbe" WC="0.4" CC="080" HPOS="10" VPOS="10" WIDTH="60" HEIGHT="30">
       <Glyph ID="g1" CONTENT="T"/>
       <Glyph ID="g2" CONTENT="b"><Variant CONTENT="h" VC="0.4"/></Glyph>
       <Glyph ID="g3" CONTENT="e"/>
      </String>
      <SP ID="sp1" HPOS="70" VPOS="10" WIDTH="20"/>
      <String ID="s2" CONTENT='oldferry' WC="0.7" HPOS="90" VPOS="10" WIDTH="180" HEIGHT="30"/>
      <SP ID="sp2" HPOS="270" VPOS="10" WIDTH="20"/>
      <String ID="s3" CONTENT="retum" SUBS_TYPE="HypPart1" SUBS_CONTENT="retumcd" HPOS="290" VPOS="10" WIDTH="100" HEIGHT="30"/>
      <HYP CONTENT="¬" HPOS="390" VPOS="10" WIDTH="20"/>
     </TextLine>
     <TextLine ID="l2" HPOS="10" VPOS="50" WIDTH="500" HEIGHT="30">
      <String ID="s4" CONTENT="cd," SUBS_TYPE="HypPart2" SUBS_CONTENT="retumcd" HPOS="10" VPOS="50" WIDTH="60" HEIGHT="30"/>
      <SP ID="sp3" HPOS="70" VPOS="50" WIDTH="20"/>
      <String ID="s5" CONTENT="emp" STYLE="italics" HPOS="90" VPOS="50" WIDTH="60" HEIGHT="30"/>
      <SP ID="sp4" HPOS="150" VPOS="50" WIDTH="20"/>
      <String ID="s6" CONTENT="ty" HPOS="170" VPOS="52" WIDTH="40" HEIGHT="28"/>
      <SP ID="sp5" HPOS="210" VPOS="50" WIDTH="20"/>
      <String ID="s7" CONTENT="&#38;" HPOS="230" VPOS="50" WIDTH="20" HEIGHT="30"/>
      <SP ID="sp6" HPOS="250" VPOS="50" WIDTH="20"/>
      <String ID="s8" CONTENT="un" HPOS="270" VPOS="50" WIDTH="40" HEIGHT="30"/>
     </TextLine>
     <TextLine ID="l3" HPOS="10" VPOS="90" WIDTH="100" HEIGHT="30">
      <String ID="s9" CONTENT="seen." HPOS="10" VPOS="90" WIDTH="100" HEIGHT="30"/>
     </TextLine>
    </TextBlock>
    <TextBlock ID="b2" HPOS="10" VPOS="150" WIDTH="400" HEIGHT="30">
     <TextLine ID="l4" HPOS="10" VPOS="150" WIDTH="400" HEIGHT="30">
      <String ID="s10" CONTENT="A whole  line at once" HPOS="10" VPOS="150" WIDTH="400" HEIGHT="30"/>
     </TextLine>
    </TextBlock>
   </PrintSpace>
  </Page>
 </Layout>
</alto>
