<?xml version="1.0" encoding="UTF-8"?>
<document xmlns="http://www.abbyy.com/FineReader_xml/FineReader10-schema-v1.xml">
<page width="600" height="200" resolution="300"><block blockType="Text"><text><par>
<line l="10" t="10" r="410" b="40"><formatting bold="1">
<charParams l="10" t="10" r="30" b="40" wordFirst="1" charConfidence="90">T</charParams>
<charParams l="30" t="10" r="50" b="40" charConfidence="40" suspicious="1"><charRecVariants><charRecVariant charConfidence="30">h</charRecVariant></charRecVariants>b</charParams>
<charParams l="50" t="10" r="70" b="40" charConfidence="90">e</charParams>
<charParams l="70" t="10" r="90" b="40"> </charParams></formatting><formatting ff="Garamond">
<charParams l="90" t="10" r="115" b="40" wordFirst="1" charConfidence="90">o</charParams>
<charParams l="115" t="10" r="141" b="40" charConfidence="90">l</charParams>
<charParams l="141" t="10" r="167" b="40" charConfidence="90">d</charParams>
<charParams l="167" t="10" r="192" b="40" charConfidence="90">fe</charParams>
<charParams l="192" t="10" r="218" b="40" charConfidence="90">r</charParams>
<charParams l="218" t="10" r="244" b="40" charConfidence="90">r</charParams>
<charParams l="244" t="10" r="270" b="40" charConfidence="90">y</charParams>
<charParams l="270" t="10" r="290" b="40"> </charParams>
<charParams l="290" t="10" r="310" b="40" wordFirst="1" charConfidence="90">r</charParams>
<charParams l="310" t="10" r="330" b="40" charConfidence="90">e</charParams>
<charParams l="330" t="10" r="350" b="40" charConfidence="90">t</charParams>
<charParams l="350" t="10" r="370" b="40" charConfidence="90">u</charParams>
<charParams l="370" t="10" r="390" b="40" charConfidence="90">m</charParams>
<charParams l="390" t="10" r="410" b="40" charConfidence="90">¬</charParams></formatting></line>
<line l="10" t="50" r="310" b="80"><formatting>
<charParams l="10" t="50" r="30" b="80" wordFirst="1" charConfidence="90">c</charParams>
<charParams l="30" t="50" r="50" b="80" charConfidence="90">d</charParams>
<charParams l="50" t="50" r="70" b="80" charConfidence="90">,</charParams>
<charParams l="70" t="50" r="90" b="80"> </charParams>
<charParams l="90" t="50" r="110" b="80" wordFirst="1" charConfidence="90">e</charParams>
<charParams l="110" t="50" r="130" b="80" charConfidence="90">m</charParams>
<charParams l="130" t="50" r="150" b="80" charConfidence="90">p</charParams>
<charParams l="150" t="50" r="170" b="80"> </charParams>
<charParams l="170" t="50" r="190" b="80" wordFirst="1" charConfidence="90">t</charParams>
<charParams l="190" t="50" r="210" b="80" charConfidence="90">y</charParams>
<charParams l="210" t="50" r="230" b="80"> </charParams>
<charParams l="230" t="50" r="250" b="80" wordFirst="1" charConfidence="90">&amp;</charParams>
<charParams l="250" t="50" r="270" b="80"> </charParams>
<charParams l="270" t="50" r="290" b="80" wordFirst="1" charConfidence="90">u</charParams>
<charParams l="290" t="50" r="310" b="80" charConfidence="90">n</charParams></formatting></line>
<line l="10" t="90" r="110" b="120"><formatting>
<charParams l="10" t="90" r="30" b="120" wordFirst="1" charConfidence="90">s</charParams>
<charParams l="30" t="90" r="50" b="120" charConfidence="90">e</charParams>
<charParams l="50" t="90" r="70" b="120" charConfidence="90">e</charParams>
<charParams l="70" t="90" r="90" b="120" charConfidence="90">n</charParams>
<charParams l="90" t="90" r="110" b="120" charConfidence="90">.</charParams></formatting></line>
</par><par><line l="10" t="150" r="410" b="180"><formatting>A whole </formatting><formatting italic="1">line at once</formatting></line>
</par></text></block></page></document>
