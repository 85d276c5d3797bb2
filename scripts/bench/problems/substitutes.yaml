# Model-written answers of another type than the solution's.

number:
  answer: 'f = lambda: $answer'
  tests:
    - f() == 0.75
    - abs(f() - 3 / 4) < 1e-9
    - math.isclose(f(), 0.75)
    - 0.7 < f() <= 0.8
    - np.isclose(float(f()), 0.75)
    - round(f() * 4) == 3
    - show f'{float(f()):.2f}'
  answers:
    - '0.75'
    - Fraction(3, 4)
    - Decimal('0.75')
    - np.float16(0.75)
    - np.array(0.75)
    - __import__('sympy').Rational(3, 4)
    - __import__('mpmath').mpf(3) / 4
    - type('Share', (float,), {})(0.75)
    - np.ma.array([0.5, 1]).mean()
    - |-
      '0.75'
    - '0.5'

sequence:
  answer: 'f = lambda: $answer'
  tests:
    - list(f()) == [0, 2, 4]
    - sum(f()) == 6 and max(f()) == 4
    - 4 in f() and 3 not in f()
    - len(f()) == 3 and f()[-1] == 4
    - np.array_equal(f(), [0, 2, 4])
    - set(f()) == {0, 2, 4}
    - |-
      a, b, c = f()
      c == 4
  answers:
    - '[0, 2, 4]'
    - range(0, 6, 2)
    - (2 * n for n in range(3))
    - map(int, '024')
    - np.arange(3) * 2
    - pd.Series([0, 2, 4])
    - pd.Index([0, 2, 4])
    - dict(a=0, b=2, c=4).values()
    - __import__('array').array('i', [0, 2, 4])
    - itertools.islice(itertools.count(0, 2), 3)
    - collections.deque([0, 2, 4])
    - memoryview(bytes([0, 2, 4]))
    - pd.array([0, 2, 4])
    - '[0, 2]'

counts:
  answer: 'f = lambda: $answer'
  tests:
    - |-
      f() == {'a': 2, 'b': 1}
    - |-
      json.loads(json.dumps(f())) == {'a': 2, 'b': 1}
    - isinstance(f(), dict) and f()['a'] == 2
    - sorted(f().items()) == [('a', 2), ('b', 1)]
    - f().get('z', 0) == 0 and 'z' not in f()
    - max(f().keys(), key=f().get) == 'a'
    - pd.Series(f()).sum() == 3
    - '{**f()} == dict(a=2, b=1)'
    - set(f().keys()) == {'a', 'b'} and len(f()) == 2
  answers:
    - |-
      {'a': 2, 'b': 1}
    - collections.Counter('aab')
    - collections.defaultdict(int, a=2, b=1)
    - pd.Series(list('aab')).value_counts()
    - dict(zip(*np.unique(list('aab'), return_counts=True)))
    - type('Bag', (collections.Counter,), {})('aab')
    - |-
      type('Auto', (dict,), {'__missing__': lambda *_: 0})(a=2, b=1)
    - __import__('sklearn.utils').utils.Bunch(a=2, b=1)
    - collections.UserDict(a=2, b=1)
    - |-
      {'a': 1, 'b': 2}

text:
  answer: 'f = lambda: $answer'
  tests:
    - f() == 'high'
    - f().upper() == 'HIGH'
    - f() in {'high', 'low'}
    - f().startswith('hi') and 'ig' in f()
    - isinstance(f(), str) and len(f()) == 4
    - re.fullmatch('h.*', f())
    - show f'{f()}!'
    - show json.dumps([f()])
  answers:
    - |-
      'high'
    - enum.StrEnum('Level', 'high low').high
    - np.array(['high'])[0]
    - collections.UserString('high')
    - __import__('markupsafe').Markup('high')
    - pd.cut([9], [0, 5, 10], labels=['low', 'high'])[0]
    - __import__('bs4').BeautifulSoup('<b>high</b>', 'html.parser').b.string
    - |-
      'High'

moment:
  answer: 'f = lambda: $answer'
  tests:
    - f() == dt.datetime(2026, 7, 1, 16, tzinfo=dt.UTC)
    - show f().isoformat()
    - f().utcoffset() == dt.timedelta(hours=-4)
    - (f() + dt.timedelta(days=1)).day == 2
    - show f().strftime('%H:%M %z')
  answers:
    - dt.datetime(2026, 7, 1, 12, tzinfo=__import__('zoneinfo').ZoneInfo('America/Toronto'))
    - pd.Timestamp('2026-07-01 12:00', tz='dateutil/America/Toronto')
    - __import__('dateutil.parser').parser.parse('1 July 2026 12:00 -0400')
    - dt.datetime.fromisoformat('2026-07-01T12:00-04:00')
    - dt.datetime(2026, 7, 1, 12, tzinfo=__import__('dateutil.tz').tz.tzstr('EST5EDT'))
    - type('Moment', (dt.datetime,), {}).fromisoformat('2026-07-01T12:00-04:00')
    - dt.datetime(2026, 7, 1, 12)
