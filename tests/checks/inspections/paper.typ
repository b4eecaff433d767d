#set document(title: "Tides and Timetables")
#set page(paper: "us-letter", columns: 2, margin: (x: 54pt, y: 72pt), numbering: "1",
  header: context if here().page() > 1 [#text(8pt)[Tides and Timetables #h(1fr) Harbour Studies]])
#set text(10pt, lang: "en", hyphenate: false)
#set par(justify: true, first-line-indent: 1em, spacing: 0.65em)
#set heading(numbering: "1.1")
#set math.equation(numbering: "(1)")
#show figure.where(kind: table): set figure.caption(position: top)

#let places = ("north pier", "south quay", "outer island", "river mouth", "old harbour", "lighthouse", "fish market")
#let prose(n) = range(3 + calc.rem(n, 4)).map(i => (
  [The boats that leave the #places.at(calc.rem(n + i, 7)) are late on #(n + i + 2) days of each winter month.],
  [We measured the depth of the water at the #places.at(calc.rem(n * 2 + i, 7)) before every crossing.],
  [A falling tide adds about #(n + 3) minutes to the journey, because the master must keep to the channel.],
).at(calc.rem(n + i, 3))).join(" ")
#let paragraphs(from, to) = for n in range(from, to) { par(prose(n)) }
#let chart(name, at, ..where) = figure(
  box(height: 90pt, stack(dir: ltr, spacing: 8pt, ..range(7).map(i => align(bottom, rect(width: 14pt, height: 20pt + 10pt * i, fill: gray))))),
  alt: "Bars that rise from left to right", caption: name, placement: at, ..where)
#let booktabs(name, at, ..where) = figure(caption: name, placement: at, ..where, table(
  columns: 4, stroke: none, align: (left, right, right, right),
  table.hline(),
  table.header(table.cell(rowspan: 2)[Route], table.cell(colspan: 2, align: center)[Delay], table.cell(rowspan: 2)[Trips], [Mean], [Worst]),
  table.hline(stroke: 0.5pt),
  [North pier], [4.2], [19], [310], [South quay], [3.1], [12], [284], [Outer island], [9.8], [44], [96], [River mouth], [1.5], [7], [412],
  table.hline()))

#place(top + center, float: true, scope: "parent", {
  title()
  par(text(12pt)[The Harbour Office])
})

#heading(numbering: none)[Abstract]
#paragraphs(0, 1)
= Introduction
#paragraphs(1, 4)
The records begin in spring.#footnote[Earlier records were lost in a flood.] #prose(4)
#chart([Delay by the height of the tide.], top)
#paragraphs(5, 9)
= Method
== The model
#prose(9) The delay is
#math.equation(block: true, alt: "d equals a over h plus b", $d = a / h + b$)
where #math.equation(alt: "h", $h$) is the depth. #prose(10)
#booktabs([Delays on four routes.], bottom)
#paragraphs(11, 16)
== The data
- Depths were read from a gauge at each berth.
- Times were copied from the log of each boat.
#paragraphs(16, 19)
#chart([Delay by month, on all routes.], top, scope: "parent")
The gauge was moved once.#footnote[This changed no reading by more than an inch.] #prose(19)
#paragraphs(20, 27)
= Results
#booktabs([Delays after the dredging.], top)
#paragraphs(27, 33)
#chart([Delay after the dredging.], bottom)
#paragraphs(33, 40)
= Conclusion
#paragraphs(40, 42)
