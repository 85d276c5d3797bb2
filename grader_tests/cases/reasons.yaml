# Model-written slips in the homework of courses/rent.txt, each with the true cause of one question's loss.
# The other fields are those of its Diagnosis; `says` are words that its English reason must hold.

a stub:
  edits: {year: STUB}
  year: {kind: unanswered, name: yearly}
a stub of a column:
  edits: {prices: STUB}
  prices: {kind: unanswered}
a stub of a class:
  edits: {lease: STUB}
  lease: {kind: unanswered, name: Lease}
an emptied cell:
  edits: {year: ""}
  year: {kind: unanswered}
another name altogether:
  edits: {year: "answer = 7200"}
  year: {kind: undefined, name: yearly}
a near name:
  edits: {room: "def per_room_fn(price, rooms):\n    return round(price / rooms), rooms"}
  room: {kind: near name, name: per_room, near_name: per_room_fn}
  says: [defines per_room_fn, looks for per_room]
an answer inside another function, which is no near name:
  edits: {room: "def main():\n    def per_room(price, rooms):\n        return round(price / rooms), rooms"}
  room: {kind: undefined, name: per_room}
a text cell:
  edits: {year: TEXT RIGHT}
  year: {kind: text cell, code: "yearly = 12 * Lease(1200, 2).share()"}
two answers below the check:
  edits: {year: STUB, below year: [RIGHT, yearly = 600]}
  year: {kind: misplaced}
a missing parenthesis:
  edits: {room: "def per_room(price, rooms):\n    share = round(price / rooms\n    return share, rooms"}
  room: {kind: syntax error, line: 2, code: "share = round(price / rooms"}
  says: [do not pair up]
a missing colon:
  edits: {room: "def per_room(price, rooms)\n    return round(price / rooms), rooms"}
  room: {kind: syntax error, line: 1}
a syntax error in a column:
  edits: {prices: "flats['price'] = flats['price'].str.strip('$).astype(float)"}
  prices: {kind: syntax error}
no return:
  edits: {room: "def per_room(price, rooms):\n    share = round(price / rooms), rooms"}
  room: {kind: no return}
a print for a return:
  edits: {room: "def per_room(price, rooms):\n    print((round(price / rooms), rooms))"}
  room: {kind: prints, line: 2}
  zips: [ours]
a method that returns nothing:
  edits: {lease: "class Lease:\n    def __init__(self, price, tenants):\n        self.each = price // tenants\n    def share(self):\n        self.each"}
  lease: {kind: no return, example: {call: "lease = Lease(900, 3)\nlease.share()", expected: "300", got: ""}}
an unknown name in a function:
  edits: {room: "def per_room(price, rooms):\n    share = price / rooms\n    return rnd(share), rooms"}
  room: {kind: raised, error: NameError, line: 3, code: "return rnd(share), rooms"}
  says: [does not know one of the names, "per_room(900, 2)"]
an unknown function of a module:
  edits: {room: "def per_room(price, rooms):\n    return np.rnd(price / rooms), rooms"}
  room: {kind: raised, error: AttributeError, line: 2}
  says: [no function of that name]
a missing column:
  edits: {known: "kept = flats.copy()\nknown = kept[kept['prix'].notna()]"}
  known: {kind: raised, error: KeyError, line: 2}
a parameter too few:
  edits: {room: "def per_room(price):\n    return round(price / 2), 2"}
  room: {kind: raised, error: TypeError, code: ""}
  says: [does not fit the function's parameters]
a library that the answer uses:
  edits: {setup: "import polars_not_here as pl\nRIGHT", year: "yearly = pl.Series([600] * 12).sum()"}
  year: {kind: missing library, library: polars_not_here}
a library imported in the function:
  edits: {room: "def per_room(price, rooms):\n    import money_not_here\n    return money_not_here.split(price, rooms), rooms"}
  room: {kind: missing library, library: money_not_here}
a library that the answer does not use:
  edits: {setup: "import polars_not_here as pl\nRIGHT", year: "yearly = 600"}
  year: {kind: wrong value, library: "", hidden_only: true}
a file that the assignment does not ship:
  edits: {setup: "import numpy as np, pandas as pd\nflats = pd.read_csv('C:/loyers.csv')"}
  prices: {kind: earlier cell, error: FileNotFoundError, line: 2}
an earlier question:
  edits: {known: "known = flats.fillna(0)"}
  means: {kind: earlier question, question: known}
  zips: [stock]
the first of two earlier questions:
  edits: {room: STUB}
  year: {kind: earlier question, question: room}
  zips: [stock]
a mistake of its own after another:
  edits: {known: "known = flats.fillna(0)", means: "means = known.groupby('district')['price'].sum()"}
  means: {kind: unknown, question: known}
  says: [even when it starts from the right answer]
  zips: [ours]
a misspelling of its own after a mistake:
  edits: {known: "known = flats.fillna(0)", means: "means = knwon.groupby('district')['price'].mean()"}
  means: {kind: raised, error: NameError}
an answer assigned inside a block:
  edits: {known: "for _ in range(1):\n    known = flats.copy()\n    known = known.head(2)"}
  known: {kind: wrong shape}
an error at the end of an earlier answer that passed:
  edits: {known: "RIGHT\nknown.remove('x')", means: "means = known.groupby('quartier')['price'].mean()"}
  means: {kind: raised, error: KeyError}
an answer assigned through global:
  edits: {known: "def load():\n    global known\n    known = flats\nload()"}
  known: {kind: wrong shape}
a wrong shape:
  edits: {known: "known = flats"}
  known: {kind: wrong shape, example: {call: known.shape, expected: "(5, 3)", got: "(6, 3)"}}
results in the wrong order:
  edits: {room: "def per_room(price, rooms):\n    return rooms, round(price / rooms)"}
  room: {kind: wrong order, example: {call: "per_room(900, 2)", expected: "(450, 2)", got: "(2, 450)"}}
a wrong value, with the author's advice:
  edits: {year: "yearly = 14400"}
  year: {kind: wrong value, advice: A year has twelve months., hidden_only: false}
an error in a hidden test alone:
  edits: {room: "def per_room(price, rooms):\n    return {900: 450, 1000: 250, 1200: 600}[price] if rooms != 3 else 300, rooms"}
  room: {kind: raised, error: KeyError, message: "", code: "", hidden_only: true}
