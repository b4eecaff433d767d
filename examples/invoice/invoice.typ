#let data = json(bytes(sys.inputs.data))
#set document(title: "Invoice " + data.number)
#set text(lang: "en", region: "gb", size: 11pt)
#set page(
  paper: if data.paper == "letter" { "us-letter" } else { data.paper },
  footer: context align(center, text(8pt)[Invoice #data.number, page #counter(page).display()]),
)

= Invoice #data.number

For #data.customer

== Charges

#table(
  columns: (1fr, auto, auto, auto),
  align: (left, right, right, right),
  table.header([*Item*], [*Nights*], [*Rate*], [*Amount*]),
  ..data.rows.map(row => (row.item, str(row.nights), row.rate, row.amount)).flatten(),
)

Amount due: #data.total

#if data.notes != "" [
  == Notes

  #data.notes
]
