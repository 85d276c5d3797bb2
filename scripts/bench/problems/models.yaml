# Model-written answers of machine-learning courses.

fitted model:
  setup: |-
    from sklearn.linear_model import LinearRegression
    X = np.arange(12.0).reshape(6, 2) ** [1, 2]
    y = X @ [2, -1] + 3
  answer: |-
    from sklearn import base, linear_model, pipeline, preprocessing
    $answer
  tests:
    - np.allclose(f(X, y).predict(X), y)
    - f(X, y).score(X, y) > 0.999
    - isinstance(f(X, y), LinearRegression) and np.allclose(f(X, y).coef_, [2, -1])
    - |-
      from sklearn.model_selection import cross_val_score
      cross_val_score(f(X, y), X, y, cv=2).min() > 0.99
    - |-
      from sklearn.utils.validation import check_is_fitted
      check_is_fitted(f(X, y)) is None
    - show f(X, y)
    - type(f(X, y)) == LinearRegression and f(X, y).get_params()['fit_intercept']
  answers:
    - 'f = lambda X, y: linear_model.LinearRegression().fit(X, y)'
    - 'f = lambda X, y: pipeline.make_pipeline(preprocessing.StandardScaler(), linear_model.LinearRegression()).fit(X, y)'
    - |-
      class Mine(linear_model.LinearRegression): pass
      f = lambda X, y: Mine().fit(X, y)
    - |-
      class Mine(base.RegressorMixin, base.BaseEstimator):
          def fit(s, X, y):
              s.w_ = np.linalg.lstsq(np.c_[X, X[:, 0] ** 0], y, rcond=None)[0]
              return s
          def predict(s, X): return X @ s.w_[:-1] + s.w_[-1]
      f = lambda X, y: Mine().fit(X, y)
    - 'f = lambda X, y: linear_model.Ridge(100).fit(X, y)'
    - 'f = lambda X, y: linear_model.LinearRegression()'

model as an argument:
  setup: |-
    from sklearn.linear_model import LinearRegression
    X = np.arange(12.0).reshape(6, 2) ** [1, 2]
    y = X @ [2, -1] + 3
  answer: |-
    from sklearn import base, linear_model, pipeline, preprocessing
    $answer
  tests:
    - |-
      model = LinearRegression()
      f(model, X, y)
      show hasattr(model, 'coef_')
    - |-
      model = LinearRegression()
      f(model, X, y) < 1e-6 and model.get_params()['fit_intercept']
    - |-
      from sklearn.tree import DecisionTreeRegressor
      model = DecisionTreeRegressor()
      f(model, X, y)
      model.get_n_leaves() == 6
  answers:
    - 'f = lambda model, X, y: abs(model.fit(X, y).predict(X) - y).max()'
    - 'f = lambda model, X, y: abs(base.clone(model).fit(X, y).predict(X) - y).max()'
    - 'f = lambda model, X, y: 1 - pipeline.make_pipeline(model).fit(X, y).score(X, y)'
    - |-
      def f(model, X, y):
          model.fit(pd.DataFrame(X), y)
          return np.std(model.predict(X) - y)

plot:
  # Under Otter, a doctest cannot draw the notebook's first figure.
  answer: |-
    $answer
    f([0, 1], [0, 1])
  setup: |-
    from sklearn.linear_model import LinearRegression
    X = np.arange(12.0).reshape(6, 2) ** [1, 2]
    y = X @ [2, -1] + 3
  tests:
    - |-
      axes = f(X[:, 0], y)
      np.allclose(axes.lines[0].get_ydata(), y) and axes.get_xlabel() == 'x'
    - show [text.get_text() for text in f(X[:, 0], y).get_legend().get_texts()]
    - |-
      import matplotlib.axes
      isinstance(f(X[:, 0], y), matplotlib.axes.Axes) and len(f(X[:, 0], y).figure.axes) == 1
    - |-
      import matplotlib.pyplot as plt
      plt.close('all')
      f(X[:, 0], y)
      plt.gca().get_xlabel() == 'x'
  answers:
    - |-
      import matplotlib.pyplot as plt
      def f(x, y):
          _, axes = plt.subplots()
          axes.plot(x, y, label='y')
          axes.set_xlabel('x')
          axes.legend()
          return axes
    - |-
      import matplotlib.pyplot as plt
      def f(x, y):
          return pd.DataFrame({'x': x, 'y': y}).plot(x='x')
    - |-
      import matplotlib.pyplot as plt
      def f(x, y):
          plt.figure()
          plt.plot(x, y, 'o-')
          plt.xlabel('x')
          plt.legend(['y'])
          return plt.gca()
    - |-
      import matplotlib.pyplot as plt
      def f(x, y):
          return pd.DataFrame({'x': x, 'y': y}).plot.scatter('x', 'y')
