# Model-written accidents in the homework of courses/rent.txt. helpers/homework.py explains the edits.
# Each gets full marks, by the repairs listed. `proposed` counts only if a person accepts it, and `loses` is what
# is left of the questions that must not be rescued.

a missing library above the imports:
  edits: {setup: "import seaborn_not_here as sns\nRIGHT"}
  repairs: [failing line]
a folder of the student's machine:
  edits: {setup: "import os\nos.chdir('/Users/me/lab')\nRIGHT"}
  repairs: [changed folder]
a change of folder that succeeds:
  edits: {setup: "%cd ..\nRIGHT"}
  repairs: [changed folder]
input above the imports:
  edits: {setup: "me = input('Name? ')\nprint('Hello', me)\nRIGHT"}
  repairs: [failing line, failing line]
two statements on one line:
  edits: {setup: "import seaborn_not_here; import numpy as np\nimport pandas as pd\nflats = pd.read_csv('data/rent.csv')"}
  repairs: [failing line]
a missing library among others in one import:
  edits: {setup: "import seaborn_not_here as sns, numpy as np, pandas as pd\nflats = pd.read_csv('data/rent.csv')"}
  repairs: [failing line]
a failing trial in a timed cell:
  edits: {room: "%%time\nprint(per_room(1, 1))\nRIGHT"}
  repairs: [failing line]
a path to the downloads:
  edits: {setup: "import numpy as np, pandas as pd\nflats = pd.read_csv('C:/Users/me/Downloads/rent.csv')"}
  repairs: [path]
a path with backslashes:
  edits: {setup: "import numpy as np, pandas as pd\nflats = pd.read_csv('C:\\Users\\me\\Rent (1).csv')"}
  repairs: [path]
a path put together:
  edits: {setup: "import os, numpy as np, pandas as pd\nhere = '/content/drive/café'\nflats = pd.read_csv(os.path.join(here, 'rent.csv'))"}
  repairs: [path]
a file expected beside the notebook:
  edits: {setup: "import numpy as np, pandas as pd\nflats = pd.read_csv('rent.csv')"}
  repairs: [path]
a file uploaded to Colab:
  edits: {setup: "import io, numpy as np, pandas as pd\nfrom google.colab import files\nup = files.upload()\nflats = pd.read_csv(io.BytesIO(up['rent.csv']))"}
  repairs: [path]
a function below its check:
  edits: {room: STUB, below room: RIGHT}
  repairs: [late answer]
a variable below its check:
  edits: {known: STUB, below known: "has_price = flats['price'].notna()\nknown = flats[has_price]"}
  repairs: [late answer]
a column cleaned below its check:
  edits: {prices: STUB, below prices: RIGHT}
  repairs: [late answer]
a call of a later question's function:
  edits: {means: "means = known.groupby('district')['price'].mean() * per_room(1, 1)[0]"}
  repairs: [late definition]
a helper at the bottom:
  edits:
    room: "def per_room(price, rooms):\n    return nearest(price / rooms), rooms"
    end: "def nearest(x):\n    return int(x + HALF)\nHALF = 0.5"
  repairs: [late definition, late definition]
the stub below the answer:
  edits: {room: "RIGHT\n\nSTUB"}
  repairs: [leftover stub]
the stub in the next cell:
  edits: {known: [RIGHT, STUB]}
  repairs: [leftover stub]
the stub of a column below the answer:
  edits: {prices: "RIGHT\nSTUB"}
  repairs: [leftover stub]
the stub of a class below the answer:
  edits: {lease: [RIGHT, STUB]}
  repairs: [leftover stub]
a stub inside the function:
  edits: {room: "def per_room(price, rooms):\n    share = round(price / rooms)\n    share = ...\n    return share, rooms"}
  repairs: [leftover stub]
an import at the bottom:
  edits: {room: "def per_room(price, rooms):\n    return math.floor(price / rooms + 0.5), rooms", end: import math}
  repairs: [late import]
a star import at the bottom:
  edits: {room: "def per_room(price, rooms):\n    return floor(price / rooms + 0.5), rooms", end: from math import *}
  repairs: [late import]
prose above the answer:
  edits: {room: "Voici ma réponse, j'espère qu'elle marche :\nRIGHT"}
  repairs: [not code]
prose inside the function:
  edits: {room: "def per_room(price, rooms):\n    I divide and then round\n    return round(price / rooms), rooms"}
  repairs: [not code]
an unclosed trial below the answer:
  edits: {room: "RIGHT\n\nprint(per_room(10, 2)"}
  repairs: [not code]
an unclosed trial above the answer:
  edits: {known: "print(flats.head(\nRIGHT"}
  repairs: [not code]
a failing trial above the answer:
  edits: {known: "flats.hed()\nRIGHT"}
  repairs: [failing line]
a failed first try above the answer:
  edits: {prices: "flats['price'] = flats['price'].astype(float)\nRIGHT"}
  repairs: [failing line]
a failing trial in the middle of the answer:
  edits: {known: "known = flats.copy()\nprint(knwon)\nknown = known.dropna()"}
  repairs: [failing line]
five accidents at once:
  edits:
    setup: "import seaborn_not_here\nimport pandas as pd\nflats = pd.read_csv('/Users/me/rent.csv')"
    known: "My answer is below\nRIGHT"
    room: [RIGHT, STUB]
    end: import numpy as np
  repairs: [failing line, path, not code, leftover stub, late import]

an answer turned into text:
  edits: {year: TEXT RIGHT}
  loses: {year: 0}
  proposed: [text cell]
a near name:
  edits: {year: "yearly_rent = 12 * 600"}
  loses: {year: 0}
  proposed: [near name]
a near name beside the stub:
  edits: {year: [STUB, "Yearly = 7200"]}
  loses: {year: 0}
  proposed: [near name]

a wrong answer below its check:
  edits: {year: STUB, below year: yearly = 600}
  loses: {year: 0}
a wrong answer above the stub:
  edits: {year: "yearly = 600\nSTUB"}
  loses: {year: 0}
a wrong answer after a missing library:
  edits: {setup: "import seaborn_not_here\nRIGHT", year: yearly = 600}
  repairs: [failing line]
  loses: {year: 0}
a wrong answer under a near name:
  edits: {year: "yearly_rent = 600"}
  loses: {year: 0}
a second answer below the check:
  edits: {year: yearly = 600, below year: RIGHT}
  loses: {year: 0}
two answers below the check:
  edits: {year: STUB, below year: [RIGHT, yearly = 600]}
  loses: {year: 0}
a second answer behind a failing line:
  edits: {year: "yearly = 600\n1 / 0\nRIGHT"}
  loses: {year: 0}
a second answer behind prose:
  edits: {year: [yearly = 600, "or else this one\nRIGHT"]}
  loses: {year: 0}
a failing line that is part of the answer:
  edits: {year: "yearly = 600\nyearly = yearly + fees\nyearly = 12 * yearly"}
  loses: {year: 0}
a failing call that is a step of the answer:
  edits: {year: "months = [600] * 12\nmonths.delete(0)\nyearly = sum(months)"}
  loses: {year: 0}
a syntax error inside the answer:
  edits: {year: "yearly = 7200\nfor month in range(12):\n    yearly += (600"}
  loses: {year: 0}
a last word with a syntax error:
  edits: {year: "RIGHT\nyearly = (600"}
  loses: {year: 0}
a body that is not indented:
  edits: {year: "if False:\nRIGHT"}
  loses: {year: 0}
