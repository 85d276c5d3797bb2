# Model-written answers of data courses.

means by group:
  setup: |-
    rides = pd.DataFrame({'station': list('bacabb'), 'minutes': [12.5, 30, None, 8, 21.5, 44],
        'start': pd.date_range('2026-03-07', periods=6, freq='17h')})
  answer: |-
    def f(t):
        $answer
  tests:
    - f(rides)['b'] == 26
    - np.isclose(f(rides).loc['a'], 19)
    - show f(rides)
    - |-
      dict(f(rides).dropna()) == {'a': 19, 'b': 26}
    - |-
      before = rides.copy()
      f(rides)
      rides.equals(before)
  answers:
    - return t.groupby('station').minutes.mean()
    - return t.pivot_table('minutes', 'station', dropna=False)['minutes']
    - |-
      t['station'] = t.station.astype('category')
      return t.groupby('station', observed=True).minutes.mean()
    - |-
      return pd.Series({key: group.minutes.mean() for key, group in t.groupby('station')})
    - |-
      t.dropna(inplace=True)
      return t.groupby('station').minutes.agg('mean')
    - return t.convert_dtypes().groupby('station').minutes.mean()
    - return t.groupby('station').minutes.median()

dummies:
  setup: |-
    rides = pd.DataFrame({'station': list('bacabb'), 'minutes': [12.5, 30, None, 8, 21.5, 44],
        'start': pd.date_range('2026-03-07', periods=6, freq='17h')})
  answer: |-
    def f(t):
        $answer
  tests:
    - f(rides).shape == (6, 3) and f(rides).sum().tolist() == [2, 3, 1]
    - np.array_equal(f(rides)['a'], rides.station == 'a')
    - (f(rides).to_numpy().sum(axis=1) == 1).all()
  answers:
    - return pd.get_dummies(t.station)
    - return pd.get_dummies(t.station, sparse=True)
    - return pd.get_dummies(t.station, dtype='Int8')
    - return t.station.str.get_dummies()
    - return pd.crosstab(t.index, t.station)
    - return pd.get_dummies(t.station, drop_first=True)

counts by day:
  setup: |-
    rides = pd.DataFrame({'station': list('bacabb'), 'minutes': [12.5, 30, None, 8, 21.5, 44],
        'start': pd.date_range('2026-03-07', periods=6, freq='17h')})
  answer: |-
    def f(t):
        $answer
  tests:
    - f(rides).tolist() == [2, 1, 2, 1]
    - show f(rides).index.day.tolist()
    - f(rides).idxmax().day == 7
    - show f(rides).index.freq
  answers:
    - return t.resample('D', on='start').size()
    - return t.set_index('start').resample(pd.offsets.Day()).size()
    - return t.groupby(t.start.dt.normalize()).size().asfreq(pd.DateOffset(days=1))
    - return t.groupby(t.start.dt.date).size()
    - return t.groupby(t.start.dt.to_period('D')).size()
    - return t.set_index('start').tz_localize('dateutil/Asia/Tokyo').resample('D').size()
    - return t.resample('2D', on='start').size()

groups:
  setup: |-
    rides = pd.DataFrame({'station': list('bacabb'), 'minutes': [12.5, 30, None, 8, 21.5, 44],
        'start': pd.date_range('2026-03-07', periods=6, freq='17h')})
  answer: |-
    def f(t):
        $answer
  tests:
    - f(rides).ngroups == 3 and len(f(rides).get_group('b')) == 3
    - show f(rides)['minutes'].agg(['min', 'max'])
    - 'show f(rides).minutes.apply(lambda s: s.max() - s.min())'
    - isinstance(f(rides), pd.api.typing.DataFrameGroupBy)
    - 'show {key: len(group) for key, group in f(rides)}'
  answers:
    - return t.groupby('station')
    - return t.groupby(t.station)
    - return t.groupby(pd.Grouper(key='station'))
    - return t.groupby('station', sort=False)
    - return t.groupby('station').first()

rows:
  setup: |-
    rides = pd.DataFrame({'station': list('bacabb'), 'minutes': [12.5, 30, None, 8, 21.5, 44],
        'start': pd.date_range('2026-03-07', periods=6, freq='17h')})
  answer: |-
    def f(t):
        $answer
  tests:
    - f(rides)[0][0] == 'b' and len(f(rides)) == 6
    - show [row[1] for row in f(rides)][:2]
    - tuple(f(rides)[1]) == ('a', 30)
  answers:
    - return list(zip(t.station, t.minutes))
    - return list(t[['station', 'minutes']].itertuples(index=False))
    - return t[['station', 'minutes']].to_records(index=False)
    - return t[['station', 'minutes']].to_numpy()
    - return pd.MultiIndex.from_frame(t[['station', 'minutes']])
    - return list(t.itertuples())

style:
  setup: |-
    rides = pd.DataFrame({'station': list('bacabb'), 'minutes': [12.5, 30, None, 8, 21.5, 44],
        'start': pd.date_range('2026-03-07', periods=6, freq='17h')})
  answer: |-
    def f(t):
        $answer
  tests:
    - |-
      '12.5' in f(rides).to_html()
    - f(rides).data.equals(rides)
    - show f(rides).caption
  answers:
    - return t.style.set_caption('Rides')
    - return t.style.format(precision=1).set_caption('Rides')
    - return t.style.highlight_max('minutes')
    - return t
