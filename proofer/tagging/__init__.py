"""From a dictionary's typography to TEI Lex-0.

Read in this order: `classes` gives each word its typeface, `entries` finds where entries begin,
`roles` cuts an entry into parts by the `profile`, and `lex0` nests the parts as XML.
"""
