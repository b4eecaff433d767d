job:
  identity: [employer, title]
  fields: {employer: text, title: text, place: text, start: date, end: date, skill: text}
degree:
  identity: [school, title]
  fields: {school: text, title: text, start: date, end: date}
event:
  identity: [name]
  fields: {name: text, date: date, place: text}
product:
  identity: [code]
  fields: {code: text, name: text, price: number}
payment:
  identity: [payee, due]
  fields: {payee: text, due: date, amount: number}
task:
  identity: [name]
  fields: {name: text, owner: text, due: date}
