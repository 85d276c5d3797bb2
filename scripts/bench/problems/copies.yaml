# Model-written answers that differ only in what they share or copy.

grid:
  tests:
    - |-
      grid = f(2)
      grid[0][0] = 1
      grid == [[1, 0], [0, 0]]
    - |-
      grid = f(200)
      len(set(map(id, grid))) == 200
    - |-
      f(2)[0].append(1)
      f(2) == [[0, 0], [0, 0]]
  answers:
    - 'f = lambda n: [[0] * n for _ in range(n)]'
    - 'f = lambda n: [[0] * n] * n'
    - 'f = lambda n: np.zeros((n, n), int).tolist()'
    - 'f = lambda n: copy.deepcopy([[0] * n] * n)'
    - 'f = functools.cache(lambda n: [[0] * n for _ in range(n)])'
    - 'f = lambda n: list(map(list, [[0] * n] * n))'

deep copy:
  tests:
    - |-
      x = [[1], [2]]
      y = f(x)
      y[0].append(0)
      x == [[1], [2]]
    - |-
      x = [{'a': []}]
      f(x) == x and f(x)[0]['a'] is not x[0]['a']
    - |-
      x = [[1]]
      x.append(x[0])
      y = f(x)
      y[0] is y[1]
    - |-
      x = []
      x.append(x)
      y = f(x)
      y[0] is y and y is not x
  answers:
    - f = copy.deepcopy
    - f = copy.copy
    - 'f = lambda x: x[:]'
    - 'f = lambda x: json.loads(json.dumps(x))'
    - |-
      import pickle
      f = lambda x: pickle.loads(pickle.dumps(x))
    - 'f = lambda x: [copy.copy(each) for each in x]'

copy of an array:
  tests:
    - |-
      x = np.arange(4)
      y = f(x)
      y[0] = 9
      x[0] == 0
    - |-
      x = np.arange(4)
      not np.shares_memory(f(x), x)
    - |-
      x = np.arange(4)
      y = f(x)
      x += 1
      y.tolist() == [0, 1]
    - f(np.arange(4)).base is None
  answers:
    - 'f = lambda x: x[:2].copy()'
    - 'f = lambda x: x[:2]'
    - 'f = lambda x: x[[0, 1]]'
    - 'f = lambda x: np.asarray(x)[:2].ravel()'
    - 'f = lambda x: np.array(x[:2])'
    - 'f = lambda x: x[:2] + 0'

view of an array:
  tests:
    - |-
      x = np.arange(4)
      f(x)[0] = 9
      x[0] == 9
    - |-
      x = np.arange(4)
      y = f(x)
      x += 1
      y.tolist() == [1, 3]
  answers:
    - 'f = lambda x: x[::2]'
    - 'f = lambda x: x.reshape(2, 2)[:, 0]'
    - 'f = lambda x: x[[0, 2]]'

list kept by an object:
  tests:
    - |-
      x = [1]
      kept = f(x)
      x.append(2)
      kept.total() == 1
    - |-
      x = [1]
      f(x).add(2)
      x == [1]
    - |-
      a, b = f(), f()
      a.add(1)
      b.total() == 0
    - |-
      kept = f([1])
      items = kept.items
      kept.add(2)
      items == [1, 2] and items is kept.items
  answers:
    - |-
      class f:
          def __init__(self, items=[]): self.items = list(items)
          def add(self, item): self.items.append(item)
          def total(self): return sum(self.items)
    - |-
      class f:
          def __init__(self, items=[]): self.items = items
          def add(self, item): self.items.append(item)
          def total(self): return sum(self.items)
    - |-
      class f:
          def __init__(self, items=[]): self.items = items[:]
          def add(self, item): self.items += [item]
          def total(self): return sum(self.items)
    - |-
      class f:
          def __init__(self, items=[]): self.items = items
          def add(self, item): self.items = self.items + [item]
          def total(self): return sum(self.items)
    - |-
      class f:
          def __init__(self, items=[]): self.items = items or []
          def add(self, item): self.items.append(item)
          def total(self): return sum(self.items)

item of an argument:
  tests:
    - |-
      people = [{'age': 3}, {'age': 9}]
      f(people) is people[1]
    - |-
      people = [{'age': n} for n in range(500)]
      f(people)['age'] = -1
      people[-1]['age'] == -1
  answers:
    - |-
      f = lambda people: max(people, key=lambda p: p['age'])
    - |-
      f = lambda people: sorted(people, key=lambda p: p['age'])[-1]
    - 'f = lambda people: dict(people[-1])'
    - |-
      f = lambda people: people[np.argmax([p['age'] for p in people])]

links both ways:
  tests:
    - f('ab')['next']['previous']['value'] == 'a'
    - |-
      first = f('a' * 500)
      first['next']['previous'] is first
    - show f('ab')
  answers:
    - |-
      def f(text):
          nodes = [dict(value=c, previous=None, next=None) for c in text]
          for a, b in itertools.pairwise(nodes):
              a['next'], b['previous'] = b, a
          return nodes[0]
    - |-
      def f(text):
          nodes = [collections.OrderedDict(value=c, previous=None, next=None) for c in text]
          for a, b in itertools.pairwise(nodes):
              a['next'], b['previous'] = b, a
          return nodes[0]
    - |-
      def f(text):
          nodes = [dict(value=c, previous=None, next=None) for c in text]
          for a, b in itertools.pairwise(nodes):
              a['next'], b['previous'] = b, dict(a)
          return nodes[0]
    - |-
      def f(text):
          nodes = [collections.UserDict(value=c, previous=None, next=None) for c in text]
          for a, b in itertools.pairwise(nodes):
              a['next'], b['previous'] = b, a
          return nodes[0]
