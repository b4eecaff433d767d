"""50 assertions on a report of 1,000 pages, against reading it.

    python benchmarks/assertions.py [--pages 1000]

Both are CPU time in one process. The assertions' time includes compiling them and normalising the tree. Exits 1
unless they are the quicker, and give the verdicts that the report's source calls for.
"""

import argparse
import sys
import time

from reports import report

import tagcorpus

PASSING = r"""
count(H1) == 1
count(H2) == count(H3)
count(Table) == count(Table:has(TH))
count(L > LI) between 4 and 100000
count(Table > TR > TD) > count(TH)
exists Table[page=2] TH[text="Adults"]
exists H2[text="Week 7"]
exists H3[text$="week 9"] + Table
exists LI[text*="Note 3.2"]
exists TR:last-child > TD[text^="Route 5.9"]
exists P[page>=5][text~=/^Sailing \d+/]
exists H2:has(~ L)
no :heading[text~=/page \d+/i]
no :heading:not([text])
no :heading[level>3]
no :block[text~=/lorem ipsum/i]
no P[text^="Harbour report, page"]
no P:empty
no TD:empty
no Figure:not([alt])
no Link:not([href])
no Table Table
no Table :heading
no Table[rows<2], Table[columns<2]
no TD[colspan>1], TD[rowspan>1]
no TD[text="n/a"]
no L > :not(LI)
no LI:not(L > LI)
no L L L
no H1 ~ H1
no H2 + H2
no TR:nth-child(n+2) > TH
no [lang^="cy"]
no [id="draft"]
every Table is [columns=4]
every Table is :has(> TR:first-child > TH)
every L is [items=4]
every LI is :has(> Lbl + LBody)
every H2 is [text^="Week"]
every TH is [scope]
every TD:nth-child(2) is [text~=/^\d+$/]
every P is [lang|="en"]
every :cell is TR > *
H1 before H2
H2[page=1] before Table
Table[page=1] before H2[page>1]
"""
FAILING = """
exists H4[text="Week 3"]
no TD[text="Route 2.1"]
every TR is :has(TH)
Table before H3
"""


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=1000)
    data = report(parser.parse_args().pages).read_bytes()
    passing, failing = PASSING.strip().splitlines(), FAILING.strip().splitlines()
    start = time.process_time()
    document = tagcorpus.walk(data)
    reading = time.process_time() - start
    results = tagcorpus.score(document, {"spec_version": 1, "assert": passing + failing}).results
    scoring = time.process_time() - start - reading
    wrong = [result for index, result in enumerate(results) if result.passed != (index < len(passing))]
    print(f"{len(document.pages):,} pages, {len(document.view().nodes):,} elements: reading {reading:.2f} s")
    print(
        f"{len(results)} assertions {scoring:.2f} s, {scoring / reading:.2f}× reading; wrong verdicts: {wrong or 0}"
    )
    return int(bool(wrong) or scoring >= reading)


if __name__ == "__main__":
    sys.exit(main())
