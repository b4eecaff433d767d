#set document(title: "Gate notice", date: none)
#set page(width: 300pt, height: 120pt, margin: 20pt)
#set text(font: "Libertinus Serif", size: 10pt, lang: "en")

#block[Please keep the gate _firmly closed_ after dark.]

#grid(columns: 1)[Dogs must stay *on a lead* near the boats.]
