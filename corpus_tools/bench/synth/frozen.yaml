# All of it is invented. Results on these cases are compared over time: add cases, and never edit one.
- id: cv-table
  type: other
  lang: en
  title: Career summary of a surveyor
  features: [english, ruled-tables, repeated-values, dates-year, dates-month, dates-day, ambiguous]
  blocks:
    - H1: Career summary
    - H2: Posts
    - table:
        - "Employer ¦ Post ¦ From ¦ To"
        - "{job1.employer|Fellside Maps} ¦ {job1.title|Chief surveyor} ¦ {job1.start|2022-06-01} ¦ {job1.end|2025}"
        - "{job2.employer|Fellside Maps} ¦ {job2.title|Field surveyor} ¦ {job2.start=2018-09|Sep 2018} ¦ {job2.end|2022}"
        - "{job3.employer|Quarry Lane Works} ¦ {job3.title|Field surveyor} ¦ {job3.start|2015} ¦ {job3.end|2018}"
    - H2: Degrees
    - bullets:
        - "**{degree1.title|MSc Geodesy}**, {degree1.school|Highmoor Institute}, {degree1.end|2015}"
        - "**{degree2.title|BSc Geography}**, {degree2.school|Highmoor Institute}, {degree2.end|2013}"
    - H2: Besides
    - unresolved: "Cairn Trust, on and off since school, in one role or another."

- id: cv-mixed
  type: other
  lang: nb
  title: CV på to språk
  features: [mixed-languages, norwegian, nested-lists, lists, repeated-values, dates-month, ambiguous]
  blocks:
    - H1: Erfaring og utdanning
    - P: "A translator who works from Norwegian into English, and *sometimes* back."
      lang: en
    - H2: Stillinger
    - bullets:
        - "**{job1.title|Oversetter}**, {job1.employer|Ordbrua}, {job1.place|Tromsø}, fra {job1.start=2021-05|mai 2021}"
        - bullets: ["Mest {job1.skill|teksting}", "Noe {job1.skill|tolking}"]
        - "**{job2.title|Korrekturleser}**, {job2.employer|Måkeskrik Forlag}, {job2.place|Tromsø}, til {job2.end=2021-05|mai 2021}"
        - bullets: ["Også her {job2.skill|teksting}"]
    - H2: Studier
    - P: "{degree1.title|MA Translation}, {degree1.school|Eastmere University}, finished in {degree1.end|2017}."
      lang: en
    - H2: Diverse
    - unresolved: "Språkkafeen ved havna, et par år, litt kurs og litt jobb."

- id: catalog-tools
  type: catalog
  lang: en
  title: Garden tool catalog
  features: [english, ruled-tables, repeated-values, pictures]
  blocks:
    - H1: Garden tools
    - picture: Four handles from shortest to longest
    - H2: Digging
    - table:
        - "Code ¦ Name ¦ Price"
        - "{product1.code|DG-10} ¦ {product1.name|Border spade} ¦ {product1.price|24.50}"
        - "{product2.code|DG-11} ¦ {product2.name|Border fork} ¦ {product2.price|24.50}"
        - "{product3.code|DG-20} ¦ {product3.name|Trenching spade with a long ash shaft and a tread} ¦ {product3.price|39.00}"
    - H2: Cutting
    - table:
        - "Code ¦ Name ¦ Price"
        - "{product4.code|CT-05} ¦ {product4.name|Pruning knife} ¦ {product4.price|12.75}"
        - "{product5.code|CT-08} ¦ {product5.name|Hedge shears} ¦ **{product5.price|39.00}**"
    - P: "Prices in bold are *reduced* while stocks last."

- id: policy-keys
  type: policy-manual
  lang: en
  title: Key and access policy
  features: [english, nested-lists, lists, long-lines, several-pages, dates-year]
  blocks:
    - H1: Key and access policy
    - H2: Purpose
    - P: "This policy says who may hold a key to the boathouse, the workshop and the fuel store, how keys are handed out and taken back, and what is to be done when one goes missing. It applies to members, to staff and to contractors alike, and **no exception** may be made by word of mouth, however senior the person who asks for it and however short the time for which the key is wanted."
    - H2: Holding a key
    - H3: Who may apply
    - P: "Anyone who has been a member for a full season may apply for a boathouse key. A workshop key also needs the safety course, and a key to the fuel store is given only to those named on the licence, whose names are posted beside its door and are checked against the licence each spring."
    - H3: How to apply
    - numbers:
        - Fill in the request at the office
        - Show two documents
        - bullets: [One with a photograph, One with your present address]
        - Pay the deposit, which is returned with the key
    - H3: Duties of a holder
    - bullets:
        - "*Never* lend a key, or have it copied"
        - Lock up behind you, even when you mean to come straight back and others are still on the water
        - Keep no label on the key that names the club or the door
    - H2: Lost keys
    - H3: Reporting
    - P: "Report a loss on the day that you notice it, through [the loss form](https://example.org/lost) or at the office. The secretary then decides whether the lock must be changed, having regard to where the key was lost, whether anything lost with it could lead a finder to the door, and what is kept behind that door at the time of year."
    - H3: Costs
    - P: "The deposit pays for a new key. Where a lock has to be changed, the club bears the cost the first time, and the holder bears it on any later occasion within five years, unless the key was stolen and the theft was reported."
    - H2: Review
    - P: "The {task1.owner|secretary} must {task1.name|count all keys} during {task1.due|2032}, and the {task2.owner|committee} must {task2.name|revise this policy} during {task2.due|2033}."
    - H2: Open points
    - unresolved: "Someone ought to look at the gate code as well, sooner or later."

- id: scan-notice
  type: scanned
  lang: en
  title: Notice of a meeting
  layout: scan
  features: [english, scan, dates-day]
  blocks:
    - H1: Notice of a meeting
    - P: "The {event1.name|annual meeting} will be held on {event1.date=2031-03-18|18 March 2031} in {event1.place|the net loft}."
    - H2: Business
    - numbers: [The accounts, The state of the slipway, Any other matter]
    - P: "Members who cannot come may send their vote in writing."

- id: form-mooring
  type: form
  lang: en
  title: Application for a mooring
  features: [english, form-fields, dates-day]
  blocks:
    - H1: Application for a mooring
    - P: "Please {task1.name|return this form} by {task1.due=2031-02-28|28 February 2031}. Write in **capitals**."
    - H2: The boat
    - {P: "Name of the boat:", field: boat}
    - {P: "Length in metres:", field: length}
    - H2: The owner
    - {P: "Postal address:", field: address}
    - P: "A place on the waiting list is *not* a promise of a mooring."

- id: report-vann
  type: report
  lang: nb
  title: Årsrapport for vannverket
  features: [norwegian, ruled-tables, long-lines, repeated-values, dates-month, ambiguous]
  blocks:
    - H1: Årsrapport for vannverket
    - H2: Sammendrag
    - P: "Året var tørrere enn vanlig, og magasinet sto på sitt laveste siden målingene begynte, men forsyningen holdt seg **stabil** gjennom hele sommeren fordi lekkasjene i det gamle nettet øst for brua endelig ble funnet og tettet, etter flere års leting med både lytteutstyr og gravemaskin."
    - H2: Utbetalinger
    - table:
        - "Mottaker ¦ Forfall ¦ Beløp"
        - "{payment1.payee|Rør og Grøft} ¦ {payment1.due=2030-04|april 2030} ¦ {payment1.amount=85000|85 000}"
        - "{payment2.payee|Rør og Grøft} ¦ {payment2.due=2030-10|oktober 2030} ¦ {payment2.amount=85000|85 000}"
        - "{payment3.payee|Klårvann Analyse} ¦ {payment3.due=2030-10|oktober 2030} ¦ {payment3.amount=6250.5|6 250,50}"
    - H2: Videre arbeid
    - P: "Styret vil *særlig* følge med på trykket i de øverste husene."
    - unresolved: "Pumpefirmaet skal visst ha noe til gode fra i fjor eller forfjor."

- id: slides-library
  type: slides-export
  lang: en
  title: A library on wheels
  layout: slides
  features: [english, lists, several-pages, dates-month, dates-year]
  blocks:
    - H1: A library on wheels
    - P: "A plan for the *outer* villages"
    - H2: Why a van
    - bullets: [Nine villages have no branch, The bus runs twice a week, "Loans fell by **a third** when the last branch shut"]
    - H2: Milestones
    - numbers:
        - "{event1.name|First trial round} in {event1.date=2031-06|June 2031}"
        - "{event2.name|Full timetable} from {event2.date|2032}"
    - H2: What we ask
    - P: "One van, one driver, and a dry place to park."

- id: notat-uten-overskrift
  type: other
  lang: nb
  title: Notat fra dugnaden
  features: [norwegian, no-headings, lists, dates-day, ambiguous]
  blocks:
    - P: "Takk til alle som møtte på dugnaden. Dette **gjenstår** før vinteren:"
    - bullets:
        - "{task1.name|Male naustet}, ved {task1.owner|styret}, innen {task1.due=2031-09-30|30.09.2031}"
        - "{task2.name|Ta opp flytebrygga}, ved {task2.owner|styret}, innen {task2.due=2031-10-15|15.10.2031}"
    - unresolved: "Noen nevnte taket på redskapsbua, men det ble ikke avgjort noe."
    - P: "Husk å levere *alle* nøkler."

- id: handout-areas
  type: formula-handout
  lang: en
  title: Areas of a sail
  layout: columns
  features: [english, formulas, columns, long-lines, dates-month]
  blocks:
    - H1: Areas of a sail
    - H2: The plain triangle
    - P: "Measure the foot along the boom and the height along the mast, with the sail hoisted and *no wind* in it. The area is half of their product."
    - formula: A = b h / 2
    - H2: Allowing for the curve
    - P: "A mainsail bulges beyond the straight line from its head to its clew. For a cruising sail, add **one tenth** to what the triangle gives."
    - formula: S = 1.1 A
    - P: "Please {task1.name|measure your own sail} during {task1.due=2031-05|May 2031}."
