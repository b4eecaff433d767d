#set document(title: "Island Ferry News", date: none)
#set text(lang: "en", region: "GB", size: 10.5pt, hyphenate: false)
#set par(spacing: 1.3em)
#set page(paper: "a5", margin: (x: 14mm, y: 18mm), columns: 2,
  footer: context align(center, text(8pt)[Island Ferry News, page #counter(page).display()]))
#set columns(gutter: 8mm)
#show heading.where(level: 1): set text(22pt)
#show heading.where(level: 2): set text(13pt)

#place(top + center, float: true, scope: "parent", clearance: 8mm)[= Island Ferry News]

== A third route opens

From the first Monday in May the ferry calls at North Isle twice a day. The crossing takes forty minutes in fair weather, and the boat waits for the morning train.

Islanders asked for the route for many years. The new slipway was finished last autumn, and trial sailings ran all through the winter without a missed day.

#figure(
  image("routes.svg", alt: "Map of the three routes from the harbour to the islands"),
  caption: [The three routes],
)

Routes run daily except in storms. When the wind passes force seven, the skipper decides at six in the morning whether to sail, and a notice goes up at the gate.

Bicycles travel on the open deck. There is room for twelve of them, so groups should book a day ahead at the harbour office.

== Before you board

+ Buy a ticket at the kiosk
+ Label your luggage
+ Wait at the gate

Dogs are welcome on a lead. They may not enter the saloon, but the sheltered bench behind the wheelhouse is kept for them and their owners.

== Winter timetable

In winter the late boat leaves an hour earlier. The *last sailing* from South Isle is at half past four, so that the crew can moor before dark.

The waiting room stays open until the boat has gone. It has a stove, a kettle and a shelf of books that passengers may borrow for the crossing.

Timetables are posted at every pier and on #link("https://example.org/ferry")[the ferry website].

#pagebreak()

== Meet the boats

The older boat was built for the herring trade and converted after the fleet was sold. She carries sixty passengers and two cars.

The newer boat runs on batteries that are charged overnight at the pier.#footnote[A full charge takes five hours.] She is so quiet that the seals no longer leave the rocks as she passes.

Both are painted every spring, when volunteers are given overalls, brushes and a free lunch.

#colbreak()

== Dates for your diary

- Harbour open day in June
- Lifeboat supper in August
- Lantern crossing in November

Tickets for the supper sell quickly. All the money raised goes to the lifeboat station, which turns ninety this year.

Letters for the next issue should reach the harbour office by the end of the month.
