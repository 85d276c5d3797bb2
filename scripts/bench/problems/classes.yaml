# Model-written classes, as in a first programming course.

point:
  answer: |-
    $answer
        def __add__(s, o): return f(s.x + o.x, s.y + o.y)
        def __mul__(s, k): return f(s.x * k, s.y * k)
        def __abs__(s): return math.hypot(s.x, s.y)
        @property
        def size(s): return abs(s)
        @classmethod
        def parse(cls, text): return cls(*map(int, text.split(',')))
  tests:
    - f(1, 2) == f(1, 2) != f(2, 1)
    - f(1, 2) + f(3, 4) == f(4, 6)
    - show f(1, 2) + f(1, 1)
    - abs(f(3, 4)) == f(4, 3).size == 5
    - len({f(1, 2), f(1, 2), f(0, 0)}) == 2
    - show sorted([f(2, 0), f(1, 5)])
    - type(f.parse('1,2')) is f
    - (f(1, 2) * 3).y == 6
    - |-
      p = f(1, 2)
      p.x = 3
      p.size > 3
    - |-
      p = f([1], 2)
      q = copy.deepcopy(p)
      q == p and q.x is not p.x
    - f(1, 2) not in (None, f(0, 0))
    - '[f(0, 0), f(1, 2)].index(f(1, 2)) == 1'
    - |-
      {f(1, 2): 'a'}[f(1, 2)] == 'a'
    - isinstance(f.size, property) and callable(f.parse)
    - show max([f(0, 1), f(3, 4)], key=abs)
    - sum([f(1, 1)] * 3, f(0, 0)).x == 3
    - f(1, 2) != 'text'
    - show str(f(1, 2)), f.__name__
  answers:
    - |-
      @dataclasses.dataclass(order=True, unsafe_hash=True)
      class f:
          x: int
          y: int
    - |-
      @dataclasses.dataclass(frozen=True, slots=True)
      class f:
          x: int
          y: int
    - |-
      class f(typing.NamedTuple):
          x: int
          y: int
    - |-
      class f(collections.namedtuple('f', 'x y')):
          __slots__ = ()
    - |-
      class f:
          def __init__(s, x, y): s.x, s.y = x, y
          def __repr__(s): return f'f(x={s.x}, y={s.y})'
          def __eq__(s, o): return s.x == o.x and s.y == o.y
          def __lt__(s, o): return (s.x, s.y) < (o.x, o.y)
    - |-
      class f:
          def __init__(s, x, y): s.x, s.y = x, y
          def __repr__(s): return f'f(x={s.x}, y={s.y})'
          def __eq__(s, o): return isinstance(o, f) and vars(s) == vars(o)
          def __hash__(s): return hash((s.x, s.y))
    - |-
      @functools.total_ordering
      class f:
          def __init__(s, x, y): s.x, s.y = x, y
          def __repr__(s): return f'f(x={s.x}, y={s.y})'
          def __eq__(s, o): return str(s) == str(o)
          def __gt__(s, o): return s.x > o.x
    - |-
      class f:
          def __init__(s, x, y): s.x, s.y = x, y
          def __repr__(s): return f'f(x={s.x}, y={s.y})'
          def __eq__(s, o): return (s.x, s.y) == (o.x, o.y) if type(o) is f else NotImplemented
          __slots__ = 'x', 'y'
    - |-
      class f:
          def __init__(s, x, y): s.x, s.y = x, y
          def __repr__(s): return f'f(x={s.x}, y={s.y})'
          def __iter__(s): return iter((s.x, s.y))
          def __eq__(s, o): return tuple(s) == tuple(o)
    - |-
      class f:
          def __init__(s, x, y): s.x, s.y = x, y
          def __repr__(s): return f'f(x={s.x}, y={s.y})'

stack:
  tests:
    - |-
      s = f()
      s.push(1)
      s.push([2])
      len(s) == 2 and s.pop() == [2] and bool(s)
    - |-
      try:
          f().pop()
          raised = None
      except IndexError as error:
          raised = error
      raised is not None
    - |-
      s = f()
      for n in range(300):
          s.push(n)
      show [s.pop() for _ in range(len(s))][:3]
    - |-
      s, item = f(), {}
      s.push(item)
      s.pop() is item
    - |-
      s = f()
      s.push('a')
      'a' in s and 'b' not in s and list(s) == ['a']
  answers:
    - |-
      class f:
          def __init__(s): s._items = []
          def push(s, x): s._items.append(x)
          def pop(s): return s._items.pop()
          def __len__(s): return len(s._items)
          def __iter__(s): return iter(s._items)
    - |-
      class f(list):
          push = list.append
    - |-
      class f(collections.deque):
          def push(s, x): s.append(x)
    - |-
      class f(collections.UserList):
          def push(s, x): s.data.append(x)
    - |-
      class Empty(IndexError): pass
      class f(list):
          def push(s, x): s.append(x)
          def pop(s):
              if not s: raise Empty('empty')
              return super().pop()
    - |-
      class f:
          top = None
          def push(s, x): s.top = (x, s.top)
          def pop(s):
              x, s.top = s.top
              return x
          def __iter__(s):
              node = s.top
              while node:
                  yield node[0]
                  node = node[1]
          def __len__(s): return sum(1 for _ in s)
          def __contains__(s, x): return any(x == each for each in s)
    - |-
      class f(list):
          def push(s, x): s.insert(0, x)

enumeration:
  tests:
    - f.RED is f(1) is f['RED'] and f.RED != f.BLUE
    - show [(each.name, each.value) for each in f]
    - '{f.RED: 1}[f(1)] == 1 and len(f) == 2'
    - |-
      try:
          f(9)
          raised = None
      except ValueError as error:
          raised = error
      raised is not None
    - isinstance(f.RED, enum.Enum) and isinstance(f.RED, f)
    - issubclass(f, enum.Enum)
    - show f.BLUE
  answers:
    - |-
      class f(enum.Enum):
          RED = 1
          BLUE = 2
    - f = enum.IntEnum('f', 'RED BLUE')
    - |-
      class f(enum.Flag):
          RED = enum.auto()
          BLUE = enum.auto()
    - |-
      f = enum.Enum('f', {'RED': 1, 'BLUE': 2})
    - |-
      class f:
          RED, BLUE = 1, 2

fraction:
  tests:
    - f(1, 2) == f(2, 4) and f(1, 3) < f(1, 2)
    - f(1, 2) == 0.5 and f(4, 2) == 2
    - float(f(1, 4)) == 0.25
    - show str(f(1, 2) + f(1, 3))
    - show str(f(1, 2) + 1)
    - |-
      try:
          f(1, 0)
          raised = None
      except ZeroDivisionError as error:
          raised = error
      raised is not None
  answers:
    - |-
      class f:
          def __init__(s, a, b=1):
              g = math.gcd(a, b) * (b // abs(b))
              s.a, s.b = a // g, b // g
          def __float__(s): return s.a / s.b
          def __eq__(s, o): return float(s) == float(o)
          def __lt__(s, o): return float(s) < float(o)
          def __str__(s): return f'{s.a}/{s.b}'
          def __add__(s, o):
              o = o if isinstance(o, f) else f(o)
              return f(s.a * o.b + o.a * s.b, s.b * o.b)
    - |-
      class f:
          def __init__(s, a, b=1):
              g = math.gcd(a, b) * (b // abs(b))
              s.numerator, s.denominator = a // g, b // g
          def __float__(s): return s.numerator / s.denominator
          def __eq__(s, o): return math.isclose(s, o)
          def __lt__(s, o): return float(s) < float(o)
          def __str__(s): return f'{s.numerator}/{s.denominator}'
          def __add__(s, o):
              o = o if isinstance(o, f) else f(o)
              return f(s.numerator * o.denominator + o.numerator * s.denominator, s.denominator * o.denominator)
    - |-
      class f:
          def __init__(s, a, b=1):
              g = math.gcd(a, b) * (b // abs(b))
              s.pair = a // g, b // g
          def __float__(s): return s.pair[0] / s.pair[1]
          def __eq__(s, o): return float(s) == float(o)
          def __lt__(s, o): return float(s) < float(o)
          def __str__(s): return f'{s.pair[0]}/{s.pair[1]}'
          def __add__(s, o):
              o = o if isinstance(o, f) else f(o)
              return f(s.pair[0] * o.pair[1] + o.pair[0] * s.pair[1], s.pair[1] * o.pair[1])
    - |-
      class f:
          def __init__(s, a, b=1):
              g = math.gcd(a, b) * (b // abs(b))
              s.a, s.b = a // g, b // g
          def __float__(s): return s.a / s.b
          def __eq__(s, o): return (s.a, s.b) == (o.a, o.b)
          def __lt__(s, o): return float(s) < float(o)
          def __str__(s): return f'{s.a}/{s.b}'
          def __add__(s, o):
              o = o if isinstance(o, f) else f(o)
              return f(s.a * o.b + o.a * s.b, s.b * o.b)
    - 'class f(Fraction): pass'

account:
  tests:
    - |-
      account = f(10)
      try:
          account.withdraw(25)
          raised = None
      except ValueError as error:
          raised = error
      account.balance == 10 and '15' in str(raised)
    - |-
      account = f(10)
      try:
          account.balance = 1
          raised = None
      except AttributeError as error:
          raised = error
      raised is not None
    - |-
      a, b = f(1), f(2)
      b.number == a.number + 1
    - |-
      account = f(10)
      with account as same:
          same.withdraw(3)
      account.balance == 7
  answers:
    - |-
      class Short(ValueError):
          def __init__(s, by): s.by = by
          def __str__(s): return f'short by {s.by}'
      class f:
          numbers = itertools.count()
          def __init__(s, balance): s._balance, s.number = balance, next(f.numbers)
          balance = property(lambda s: s._balance)
          def __enter__(s): return s
          def __exit__(s, *error): pass
          def withdraw(s, n):
              if n > s._balance: raise ValueError(f'short by {n - s.balance}')
              s._balance -= n
    - |-
      class Short(ValueError):
          def __init__(s, by): s.by = by
          def __str__(s): return f'short by {s.by}'
      class f:
          numbers = itertools.count()
          def __init__(s, balance): s.__money, s.number = balance, next(f.numbers)
          balance = property(lambda s: s.__money)
          def __enter__(s): return s
          def __exit__(s, *error): pass
          def withdraw(s, n):
              if n > s.__money: raise Short(n - s.balance)
              s.__money -= n
    - |-
      class Short(ValueError):
          def __init__(s, by): s.by = by
          def __str__(s): return f'short by {s.by}'
      class f:
          numbers = itertools.count()
          def __init__(s, balance): s.balance, s.number = balance, next(f.numbers)
          pass
          def __enter__(s): return s
          def __exit__(s, *error): pass
          def withdraw(s, n):
              if n > s.balance: raise ValueError('short by', n - s.balance)
              s.balance -= n
    - |-
      class Short(ValueError):
          def __init__(s, by): s.by = by
          def __str__(s): return f'short by {s.by}'
      class f:
          numbers = itertools.count()
          def __init__(s, balance): s._balance, s.number = balance, next(f.numbers)
          balance = property(lambda s: s._balance)
          def __enter__(s): return s
          def __exit__(s, *error): pass
          def withdraw(s, n):
              if n > s._balance: raise Exception('no')
              s._balance -= n
