#set document(title: "Harbour Handbook", date: none)
#set page(width: 300pt, height: 420pt, margin: 36pt, numbering: "1")
#set text(font: "Libertinus Serif", size: 10pt, lang: "en", hyphenate: true)
#set par(justify: true)
#set math.equation(numbering: "(1)")
#show figure.where(kind: table): set block(breakable: true)
#let mark(shape, alt) = image(
  bytes("<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 10 10'>" + shape + "</svg>"), width: 36pt, alt: alt,
)

= Harbour Handbook
#outline(title: none)

== Arriving
Visiting skippers should call the harbour office before entering, because the uncharacteristically
narrow approach accommodates only one vessel, and misunderstandings between counterparts are
extraordinarily inconvenient for everybody waiting outside.

#block(stroke: 0.5pt, inset: 6pt, clip: true)[#par[The office listens on channel twelve.]]

Berths are given out in order of arrival.

The keeper greets every crew with #text(lang: "fr")[bienvenue dans notre petit port] and a chart.

Tide times are on #link("https://example.org/tides")[the harbour website] all year.

=== What to bring
- Two long mooring lines
- Fenders for both sides
- Proof of insurance

#pagebreak()
== Marks
#figure(mark("<circle cx='5' cy='5' r='5' fill='red'/>", "A round red buoy"), caption: [The port mark])

Keep the red buoy to your left on the way in.

#figure(mark("<rect width='10' height='10' fill='green'/>", "A square green beacon"), caption: [The starboard mark])

The beacon stands on the end of the pier.#footnote[It is lit from dusk until dawn.]

#math.equation(block: true, alt: "d equals c plus h", $d = c + h$)

That sum gives the depth over the bar.

#table(
  columns: 3,
  fill: luma(225),
  table.header[Berth][Length][Power],
  [North], [12 m], [Yes#footnote[A meter takes coins.]],
  [South], [9 m], [No],
)

Both berths dry out at spring tides.

#pagebreak()
== Dues
#table(
  columns: 3,
  inset: 12pt,
  table.header[Length][Night][Week],
  ..range(5, 27).map(metres => ([#metres metres], [#(metres * 2)], [#(metres * 11)])).flatten(),
)

Dues are paid at the office.
