# Model-written closures, decorators and generators, and functions that print, warn, read or write.

memoize:
  tests:
    - |-
      calls = []
      def square(n):
          calls.append(n)
          return n * n
      g = f(square)
      [g(2), g(2), g(3)] == [4, 4, 9] and calls == [2, 3]
    - |-
      def square(n):
          return [n * n]
      g = f(square)
      g.__name__ == 'square' and g(2) is g(2)
    - f(abs)(-2) == 2
  answers:
    - f = functools.cache
    - |-
      def f(g):
          seen = {}
          @functools.wraps(g)
          def inner(n):
              if n not in seen: seen[n] = g(n)
              return seen[n]
          return inner
    - |-
      class f(dict):
          def __init__(s, g): s.g, s.__name__ = g, g.__name__
          def __missing__(s, n):
              s[n] = s.g(n)
              return s[n]
          def __call__(s, n): return s[n]
    - |-
      def f(g):
          seen = {}
          return lambda n: seen.setdefault(n, g(n))

lazy filter:
  tests:
    - list(itertools.islice(f(itertools.count()), 3)) == [0, 2, 4]
    - |-
      source = iter(range(9))
      next(f(source)) == 0 and next(source) == 1
    - sum(f(range(20000))) == 99990000
    - |-
      evens = f([2])
      next(evens) == 2 and next(evens, None) is None and iter(evens) is evens
    - |-
      import inspect
      inspect.isgenerator(f([]))
  answers:
    - |-
      def f(items):
          for item in items:
              if item % 2 == 0: yield item
    - 'f = lambda items: (n for n in items if not n % 2)'
    - 'f = functools.partial(filter, lambda n: n % 2 == 0)'
    - |-
      class f:
          def __init__(s, items): s.items = iter(items)
          def __iter__(s): return s
          def __next__(s):
              while (n := next(s.items)) % 2: pass
              return n
    - 'f = lambda items: iter([n for n in itertools.islice(items, 20000) if n % 2 == 0])'

printing:
  tests:
    - |-
      out = io.StringIO()
      with contextlib.redirect_stdout(out):
          f(2)
      show out.getvalue()
  answers:
    - |-
      def f(n):
          for i in range(n): print(i, 'é')
    - |-
      import sys
      def f(n): sys.stdout.writelines(f'{i} é\n' for i in range(n))
    - |-
      def f(n): print(*(f'{i} é' for i in range(n)), sep='\n', flush=True)
    - |-
      import sys
      def f(n): print('0 é\n1 é', file=sys.stderr)
    - |-
      f = lambda n: '0 é\n1 é\n'

warning:
  tests:
    - |-
      import warnings
      with warnings.catch_warnings(record=True) as caught:
          warnings.simplefilter('always')
          f(0)
      show [each.category.__name__ for each in caught]
    - |-
      import warnings
      with warnings.catch_warnings(record=True) as caught:
          warnings.simplefilter('always')
          f(0)
      issubclass(caught[0].category, RuntimeWarning)
  answers:
    - |-
      import warnings
      def f(x): warnings.warn('zero', RuntimeWarning)
    - 'def f(x): return np.log(x)'
    - |-
      import warnings
      class Zero(RuntimeWarning): pass
      def f(x): warnings.warn(Zero('zero'))
    - |-
      def f(x): print('zero')

exception:
  tests:
    - |-
      try:
          f('x')
      except ValueError as error:
          raised = error
      show isinstance(raised, ValueError)
    - |-
      try:
          f('x')
      except Exception as error:
          raised = error
      show type(raised) == ValueError, 'x' in str(raised)
    - show f('12')
  answers:
    - 'f = lambda text: int(text)'
    - f = json.loads
    - |-
      def f(text):
          if not text.isdigit(): raise ValueError('bad', {'text': text})
          return int(text)
    - 'f = lambda text: pd.to_numeric(text).item()'
    - |-
      def f(text):
          assert text.isdigit()
          return int(text)
    - f = int

match:
  tests:
    - show f('on 2026-03-09').groups()
    - f('never') is None and bool(f('2026-03-09'))
    - f('on 2026-03-09').start() == 3 and f('2026-03-09')[2] == '03'
  answers:
    - |-
      f = lambda text: re.search(r'(\d+)-(\d+)-(\d+)', text)
    - f = re.compile(r'(\d{4})-(\d\d)-(\d\d)').search
    - |-
      f = lambda text: next(re.finditer(r'(\d+)-(\d+)-(\d+)', text), None)
    - f = re.compile(r'(\d+)-(\d+)-(\d+)').match

file:
  tests:
    - |-
      f('out.txt', [1, 2])
      show open('out.txt').read()
  answers:
    - |-
      def f(path, rows):
          with open(path, 'w') as file: print(*rows, sep='\n', file=file)
    - |-
      f = lambda path, rows: np.savetxt(path, rows, '%d')
    - 'f = lambda path, rows: pd.Series(rows).to_csv(path)'

input:
  tests:
    - |-
      from unittest import mock
      with mock.patch('builtins.input', side_effect=['x', '4']):
          value = f()
      value == 4
  answers:
    - |-
      def f():
          while not (text := input('n? ')).isdigit(): pass
          return int(text)
    - |-
      def f():
          try: return int(input())
          except ValueError: return f()
    - 'f = lambda: int(input())'

shuffle:
  tests:
    - |-
      import random
      random.seed(3)
      np.random.seed(3)
      show f(5)
    - |-
      rng = np.random.default_rng(0)
      show f(2, rng), f(2, rng)
  answers:
    - 'f = lambda n, rng=np.random: rng.permutation(n + 3).tolist()'
    - |-
      def f(n, rng=np.random):
          order = np.arange(n + 3)
          rng.shuffle(order)
          return order.tolist()
    - 'f = lambda n, rng=None: list(range(n + 3))'

introspection:
  tests:
    - |-
      import inspect
      show list(inspect.signature(f).parameters), bool(f.__doc__)
    - f.__module__ == '__main__' and f(400) == math.factorial(400)
    - f.__name__ in f.__code__.co_names
    - show f.__annotations__
  answers:
    - |-
      def f(n: int) -> int:
          'Doc.'
          return n * f(n - 1) if n else 1
    - |-
      @functools.cache
      def f(n: int) -> int:
          'Doc.'
          return n * f(n - 1) if n else 1
    - from math import factorial as f
    - 'def f(n): return math.prod(range(1, n + 1))'
