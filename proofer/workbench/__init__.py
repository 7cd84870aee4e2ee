"""What is wrong with an OCR text, and what correction does to it.

`samples` pairs files with their ground truth, `records` aligns them and `scf` carries the records
between commands. `proposals` adds the engine's candidates, and a `trial` judges those for
`evaluation` and `tuning`. `misreadings` needs only the records.
"""
