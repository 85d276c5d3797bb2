# What `__init__.py` puts together at random. $n is a small number.

keys:
  - ${n}
  - |-
    'k${n}'
  - (${n}, 'é')
  - dt.date(2026, 1, ${n})
  - frozenset([${n}])
  - Fraction(${n}, 7)
  - b'${n}'

other leaves:
  - ${n} / 3
  - ${n} ** 90
  - complex(${n}, -0.0)
  - Decimal('${n}.50')
  - range(${n})
  - np.float32(${n} / 3)
  - np.int8(${n})
  - np.str_('${n}')
  - bytearray(${n})
  - dt.timedelta(hours=${n})
  - np.datetime64('2026-01') + ${n}
  - pd.Timestamp(2026, 3, ${n}, tz='Asia/Kolkata')
  - pd.Period('2026Q1') + ${n}
  - pd.Interval(0, ${n})
  - dt.datetime(2026, 11, 1, 1, ${n}, fold=1, tzinfo=__import__('dateutil.tz').tz.gettz('America/Toronto'))
  - __import__('pathlib').Path('a', '${n}')
  - __import__('uuid').UUID(int=${n})
  - |-
    '\0\U0001f600' * ${n}
  - list(range(${n} * 100))
  - |-
    ['w%d' % i for i in range(${n} * 50)] + [None]
  - pd.offsets.MonthEnd(${n})
  - __import__('http').HTTPStatus(199 + ${n})
  - re.compile('a{${n}}').pattern
  - '{${n}, 20}'

containers:
  list:
    - '[$items]'
    - collections.UserList([$items])
    - Items([$items])
    - list(collections.deque([$items]))
    - ($items)
  tuple:
    - ($items)
    - Pair($items)
    - Typed($items)
    - '[$items]'
  dict:
    - '{$items}'
    - collections.OrderedDict({$items})
    - collections.defaultdict(list, {$items})
    - Table({$items})
    - 'collections.defaultdict(lambda: None, {$items})'
    - collections.ChainMap({$items})
    - collections.UserDict({$items})
    - __import__('types').MappingProxyType({$items})
    - Folded({$items})

container classes: |
  class Items(list):
      def last(self): return self[-1]
  class Table(dict):
      __getattr__ = dict.__getitem__
  class Folded(dict):
      def __getitem__(self, key): return super().__getitem__(key.lower() if type(key) is str else key)
  Pair = collections.namedtuple("Pair", "index value")
  class Typed(typing.NamedTuple):
      left: object
      right: object

columns:
  - n * 1.5
  - n % 2 == 0
  - pd.array(n, 'Int16')
  - pd.Series(n).where(n > 0)
  - pd.Series(n).astype('string')
  - pd.Series(n).map('w{}'.format)
  - pd.Categorical(n % 2, ordered=True)
  - pd.qcut(n, 2)
  - '[[k] * 2 for k in n.tolist()]'
  - pd.to_datetime(n, unit='D')
  - pd.to_datetime(n, unit='h', utc=True).tz_convert('dateutil/Europe/Paris')
  - pd.to_datetime(n, unit='D').date
  - pd.to_datetime(n, unit='h').time
  - pd.to_datetime(n, unit='D').to_period('W')
  - pd.arrays.SparseArray(n % 2)
  - '[Decimal(k) for k in n.tolist()]'
  - pd.to_timedelta(n, 'min')
  - n + 1j
  - |-
    [{'k': k} for k in n.tolist()]
  - pd.Series(n).convert_dtypes() > 1
  - n.astype('S2')
  - n.astype('float16')

indexes:
  - pd.RangeIndex(len(n))
  - pd.Index(n[::-1], name='id')
  - pd.MultiIndex.from_arrays([n % 2, n.astype(str)])
  - pd.date_range('2026-01-31', periods=len(n), freq=pd.DateOffset(months=2))
  - pd.CategoricalIndex(n % 3)
  - pd.bdate_range('2026-01-01', periods=len(n), tz='UTC')
  - pd.interval_range(0, len(n))
  - pd.period_range('2026', periods=len(n), freq='Q-NOV')
  - pd.timedelta_range(0, periods=len(n), freq='90s')

rewritten tables:
  - table.copy()
  - table.assign(z=0).drop(columns='z')
  - pd.concat([table.iloc[:2], table.iloc[2:]])
  - table.iloc[::-1].iloc[::-1]
  - table[list(table)[::-1]]
  - table.reset_index(drop=True)
  - table.iloc[1:]
  - table.astype(object)
  - table.rename_axis(columns='field')
  - table.style.data

mutable values:
  - value: '[3, 1, 2]'
    reading: list(x)
    changes:
      - x.sort()
      - x[:] = sorted(x)
      - x += [0]
      - x = sorted(x)
  - value: |-
      {'a': [1], 'b': [2]}
    reading: repr(x)
    changes:
      - x['a'].append(0)
      - x['a'] += [0]
      - x['a'] = x['a'] + [0]
      - x.pop('b')
  - value: |-
      ([1], {'k': {2}})
    reading: repr(x)
    changes:
      - x[1]['k'].add(3)
      - x[1]['k'] |= {3}
      - x[0].clear()
  - value: collections.defaultdict(list)
    reading: dict(x)
    changes:
      - x['a']
      - x.setdefault('a', [])
      - x.get('a')
  - value: collections.Counter('aab')
    reading: dict(x)
    changes:
      - x.update('b')
      - x['b'] += 1
      - x += collections.Counter('b')
      - x['z']
  - value: collections.OrderedDict(a=1, b=2)
    reading: list(x)
    changes:
      - x.move_to_end('a')
      - x['a'] = x.pop('a')
      - x['a'] = 1
  - value: collections.deque([1, 2, 3], 3)
    reading: list(x)
    changes:
      - x.rotate()
      - x.appendleft(x.pop())
      - x.append(0)
  - value: bytearray(b'ab')
    reading: bytes(x)
    changes:
      - x.reverse()
      - x[:] = x[::-1]
      - x += b'c'
  - value: np.arange(6.0).reshape(2, 3)
    reading: x.tolist()
    changes:
      - x *= 2
      - np.add(x, x, out=x)
      - x.T[:] *= 2
      - x = x * 2
  - value: np.arange(8)[::2]
    reading: x.tolist()
    changes:
      - x[x > 2] = 0
      - np.putmask(x, x > 2, 0)
      - x[::-1].sort()
  - value: np.array([(1, 2.0)], 'i4,f8')
    reading: x.tolist()
    changes:
      - x['f0'] += 1
      - x[0] = (2, 2)
      - x['f1'] = 0
  - value: np.ma.array([1, 2])
    reading: x.tolist()
    changes:
      - x[0] = np.ma.masked
      - x.mask = [True, False]
      - x[0] = 0
  - value: '[np.zeros(2), np.ones(2)]'
    reading: np.array(x).tolist()
    changes:
      - x[0] += 1
      - x[0] = x[0] + 1
      - x[0] = x[1]
      - x.pop()
  - value: pd.Series([2.0, None])
    reading: x.tolist()
    changes:
      - x.fillna(0, inplace=True)
      - x[x.isna()] = 0
      - x.fillna(0)
  - value: |-
      pd.DataFrame({'a': [2, 1]})
    reading: x.to_dict()
    changes:
      - x['b'] = x.a
      - x.insert(1, 'b', x.a)
      - x.index += 1
      - x.assign(b=1)
  - value: __import__('scipy.sparse').sparse.lil_matrix((2, 2))
    reading: x.toarray().tolist()
    changes:
      - x.setdiag(1)
      - x[0, 0] = x[1, 1] = 1
      - x[0, 1] = 1
  - value: __import__('networkx').path_graph(3)
    reading: sorted(x.edges)
    changes:
      - x.remove_node(0)
      - x.remove_edge(1, 0)
      - x.degree(0)
  - value: io.StringIO()
    reading: x.getvalue()
    changes:
      - x.write('a\n')
      - print('a', file=x)
      - x.write('a')
  - value: __import__('types').SimpleNamespace(n=1)
    reading: x.n
    changes:
      - x.n += 1
      - vars(x).update(n=2)
      - x.m = 2
  - value: __import__('argparse').Namespace(n=[1])
    reading: list(x.n)
    changes:
      - x.n.append(2)
      - x.n = [1, 2]
      - x.m = 2
  - value: __import__('array').array('i', [2, 1])
    reading: x.tolist()
    changes:
      - x.reverse()
      - x[0], x[1] = 1, 2
      - x.pop()
