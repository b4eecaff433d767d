#set document(title: "Working Out a Crossing", date: none)
#set text(lang: "en", region: "GB", size: 11pt, hyphenate: false)
#set par(spacing: 1.3em)
#set page(paper: "a5", margin: 16mm)

= Working Out a Crossing

This handout shows how a skipper estimates the length of a trip before leaving the harbour.

== Crossing time

Divide the distance by the speed of the boat over the ground.

#math.equation(block: true, alt: "t equals d over v", $t = d / v$)

== Allowing for the tide

A current that runs across the course adds to the speed at a right angle.

#math.equation(block: true, alt: "v equals the square root of b squared plus c squared", $v = sqrt(b^2 + c^2)$)

#figure(
  image("triangle.svg", alt: "A right triangle whose sides are the boat's speed and the current"),
  caption: [The triangle of speeds],
)

== Worked examples

#table(
  columns: 4,
  table.header[*Route*][*Miles*][*Knots*][*Minutes*],
  [North Isle], [6], [9], [40],
  [South Isle], [4], [8], [30],
  [Seal Rock], [2], [6], [20],
)
