# All of it is invented. content.py explains the inline markup; " ¦ " stands between cells.
- id: cv-plain
  type: other
  lang: en
  title: Curriculum vitae of a harbour planner
  features: [english, lists, dates-year, dates-month, repeated-values, ambiguous]
  blocks:
    - H1: Curriculum vitae
    - P: "Harbour planner with a *practical* bent. Samples are in [the portfolio](https://example.org/portfolio)."
    - H2: Experience
    - P: "**{job1.title|Berth planner}**, {job1.employer|Greywater Port}, {job1.place|Leith}, {job1.start=2019-03|March 2019} to {job1.end=2023-08|August 2023}"
    - bullets:
        - "Led {job1.skill|tide modelling} for the outer basin"
        - "Brought in {job1.skill|crane scheduling} on all four quays"
    - P: "**{job2.title|Cargo clerk}**, {job2.employer|Saltmarsh Freight}, {job2.place|Leith}, {job2.start|2016} to {job2.end|2019}"
    - H2: Education
    - P: "**{degree1.title|BSc Logistics}**, {degree1.school|Northfirth College}, {degree1.start|2012} to {degree1.end|2016}"
    - H2: Other
    - unresolved: "Helped out at Kelpie Yard for a summer or two, partly as a course."

- id: cv-norsk
  type: other
  lang: nb
  title: CV for en maskinist
  features: [norwegian, lists, dates-day, dates-year, ambiguous]
  blocks:
    - H1: Søknad og CV
    - H2: Arbeidserfaring
    - bullets:
        - "**{job1.title|Maskinist}** i {job1.employer|Blåskjær Ferjedrift}, {job1.place|Ålesund}, fra {job1.start=2020-02-17|17. februar 2020}"
        - "**{job2.title|Lærling}** i {job2.employer|Sørvåg Mekaniske}, {job2.place|Bodø}, {job2.start|2017}–{job2.end|2019}"
    - H2: Utdanning
    - P: "{degree1.title|Fagbrev som motormann}, *{degree1.school|Værøyna fagskole}*, fullført {degree1.end|2019}."
    - H2: Annet
    - unresolved: "Var innom Nordlysverftet en periode, kanskje som vikar eller frivillig."

- id: checklist-boat
  type: checklist
  lang: en
  title: Launch checklist
  features: [english, lists, nested-lists, dates-day]
  blocks:
    - H1: Launch checklist
    - P: "Work through the steps **in order**, and stop at the first one that fails."
    - numbers:
        - "{task1.name|Inspect the hull}, by the {task1.owner|bosun}, before {task1.due=2031-04-02|2 April 2031}"
        - bullets: [Look for blisters below the waterline, Tap each seacock]
        - "{task2.name|Test the bilge pump}, by the {task2.owner|engineer}, before {task2.due=2031-04-09|9 April 2031}"
        - "Sign the log *in ink*"
    - H2: If something fails
    - bullets: [Leave the boat on its cradle, Tell the yard office the same day]

- id: schedule-repairs
  type: financial-schedule
  lang: en
  title: Schedule of repair payments
  features: [english, ruled-tables, repeated-values, dates-day]
  blocks:
    - H1: Schedule of repair payments
    - P: "Amounts are in pounds and **exclude** tax."
    - table:
        - "Payee ¦ Due ¦ Amount"
        - "{payment1.payee|Tarn Roofing} ¦ {payment1.due|2031-01-15} ¦ {payment1.amount=1200|1,200.00}"
        - "{payment2.payee|Tarn Roofing} ¦ {payment2.due|2031-02-15} ¦ {payment2.amount=1200|1,200.00}"
        - "{payment3.payee|Ember Glazing} ¦ {payment3.due|2031-02-15} ¦ {payment3.amount=480.5|480.50}"
        - "{payment4.payee|Ember Glazing} ¦ {payment4.due|2031-03-15} ¦ {payment4.amount=-75|-75.00}"
    - H2: Notes
    - P: "A negative amount is a *credit* for returned panes."
    - unresolved: "The scaffolder may send something for the spring, if the deposit was not enough."

- id: newsletter-allotments
  type: newsletter
  lang: en
  title: The Allotment Post
  layout: columns
  features: [english, columns, long-lines, dates-day, dates-month]
  blocks:
    - H1: The Allotment Post
    - H2: A wet start
    - P: "Rain fell on twenty days of the last thirty, and the lower plots stood under water for most of a week. The committee has dug a new drain along the eastern hedge, and asks everyone to keep barrows off the soft ground beside it until the grass has taken."
    - P: "Those who lost their first sowing can collect **free seed** from the shed on any Saturday morning, for as long as the stock lasts."
    - H2: Dates for the diary
    - P: "The {event1.name|seed swap} is on {event1.date=2031-05-10|10 May 2031} in {event1.place|the long shed}. The {event2.name|harvest supper} follows in {event2.date=2031-09|September 2031}, on a day still to be fixed."
    - H2: Slugs again
    - P: "Copper tape did *nothing* in our trial, wool pellets did a little, and going out with a torch after dark did more than both together. Full counts are on [the notice board](https://example.org/board), plot by plot, for anyone who doubts it."

- id: letter-no-headings
  type: other
  lang: en
  title: A letter of reference
  features: [english, no-headings, long-lines, dates-month, dates-year]
  blocks:
    - P: "To whom it may concern,"
    - P: "The bearer of this letter worked for {job1.employer|Windlass Books} as {job1.title|stock keeper} from {job1.start=2021-11|November 2021} until some time in {job1.end|2024}, and in all that while never once mislaid a parcel, although the warehouse was moved twice, flooded once, and for a whole winter had no light in its back half but what came through a skylight that nobody could reach to clean."
    - P: "We would take them back **tomorrow**, and say so *without reserve*."
    - P: "The directors"

- id: handout-speed
  type: formula-handout
  lang: en
  title: Speed, time and distance
  features: [english, formulas, ruled-tables, lists]
  blocks:
    - H1: Speed, time and distance
    - P: "The time of a crossing is its distance divided by the *mean* speed."
    - formula: t = d / v
    - H2: Worked values
    - table: ["Distance ¦ Speed ¦ Hours", "12 miles ¦ 8 knots ¦ 1.5", "12 miles ¦ 6 knots ¦ 2.0", "30 miles ¦ 6 knots ¦ 5.0"]
    - H2: Homework
    - numbers: ["{task1.name|Plot the three crossings} by {task1.due=2031-10-06|6 October 2031}", "Check each answer **twice**"]

- id: flyer-lanterns
  type: flyer
  lang: en
  title: Lantern night
  features: [mixed-languages, pictures, dates-day]
  blocks:
    - H1: Lantern night
    - picture: Four lanterns of rising height
    - P: "Come to the **{event1.name|lantern walk}** on {event1.date=2031-11-22|22 November 2031}, starting from {event1.place|the old pier}."
    - P: "Alle er velkomne, og vi låner ut lykter til dem som ikke har."
      lang: nb
    - P: "Entry is *free*. See [the route](https://example.org/route) before you set out."
