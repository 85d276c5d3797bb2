# Model-written answers of numerical courses.

tridiagonal matrix:
  tests:
    - np.allclose(f(3) @ np.ones(3), [1, 0, 1])
    - f(4).shape == (4, 4) and f(4).sum() == 2
    - np.allclose(np.ones(3) @ f(3), [1, 0, 1])
    - abs(f(3) - f(3).T).max() == 0
    - |-
      import scipy.sparse
      scipy.sparse.csr_array(f(3)).nnz == 7
  answers:
    - 'f = lambda n: 2 * np.eye(n) - np.eye(n, k=1) - np.eye(n, k=-1)'
    - |-
      import scipy.sparse as sp
      f = lambda n: sp.diags([-1.0, 2.0, -1.0], offsets=[-1, 0, 1], shape=(n, n), format='dia')
    - |-
      import scipy.sparse as sp
      f = lambda n: sp.diags([-1.0, 2.0, -1.0], offsets=[-1, 0, 1], shape=(n, n), format='csc')
    - |-
      import scipy.sparse as sp
      f = lambda n: sp.diags([-1.0, 2.0, -1.0], offsets=[-1, 0, 1], shape=(n, n), format='lil')
    - |-
      import scipy.sparse as sp
      f = lambda n: sp.diags([-1.0, 2.0, -1.0], offsets=[-1, 0, 1], shape=(n, n), format='coo')
    - |-
      import scipy.sparse as sp
      f = lambda n: sp.diags_array([-1.0, 2.0, -1.0], offsets=[-1, 0, 1], shape=(n, n), format='dia')
    - |-
      import scipy.sparse as sp
      f = lambda n: sp.diags_array([-1.0, 2.0, -1.0], offsets=[-1, 0, 1], shape=(n, n), format='csc')
    - |-
      import scipy.sparse as sp
      f = lambda n: sp.diags_array([-1.0, 2.0, -1.0], offsets=[-1, 0, 1], shape=(n, n), format='lil')
    - |-
      import scipy.sparse as sp
      f = lambda n: sp.diags_array([-1.0, 2.0, -1.0], offsets=[-1, 0, 1], shape=(n, n), format='coo')
    - 'f = lambda n: np.matrix(2 * np.eye(n) - np.eye(n, k=1) - np.eye(n, k=-1))'
    - |-
      import scipy.linalg
      f = lambda n: scipy.linalg.toeplitz([2, -1] + [0] * (n - 2))
    - f = np.eye

interpolation:
  tests:
    - np.isclose(f([0, 1, 2], [1, 2, 5])(1.5), 3.25)
    - np.allclose(f([0, 1, 2], [1, 2, 5])(np.arange(3)), [1, 2, 5])
    - |-
      import scipy.integrate
      abs(scipy.integrate.quad(f([0, 1, 2], [1, 2, 5]), 0, 1)[0] - 4 / 3) < 1e-6
  answers:
    - 'f = lambda x, y: lambda t: np.polyval(np.polyfit(x, y, 2), t)'
    - 'f = lambda x, y: np.poly1d(np.polyfit(x, y, 2))'
    - 'f = lambda x, y: np.polynomial.Polynomial.fit(x, y, 2)'
    - from scipy.interpolate import CubicSpline as f
    - 'f = lambda x, y: np.vectorize(lambda t: t * t + 1)'
    - 'f = lambda x, y: functools.partial(np.interp, xp=x, fp=y)'

root:
  tests:
    - 'abs(f(lambda x: x * x - 2, 0, 2) - 2**0.5) < 1e-6'
    - |-
      seen = []
      f(lambda x: seen.append(x) or math.cos(x), 0, 2)
      len(seen) < 100
    - np.isclose(f(np.cos, 0, 2), np.pi / 2)
  answers:
    - |-
      def f(g, a, b):
          for _ in range(40):
              m = (a + b) / 2
              a, b = (a, m) if g(a) * g(m) <= 0 else (m, b)
          return m
    - from scipy.optimize import brentq as f
    - |-
      from scipy.optimize import fsolve
      f = lambda g, a, b: fsolve(lambda x: g(x[0]), 1.0)[0]
    - |-
      import mpmath
      f = lambda g, a, b: mpmath.findroot(lambda x: g(float(x)), (a + 1, b), tol=1e-12)
    - 'f = lambda g, a, b: (a + b) / 2'

t-test:
  tests:
    - |-
      statistic, p = f([1, 2, 4], [5, 7, 9])
      p < 0.05
    - f([1, 2, 4], [5, 7, 9])[0] < 0 and len(f([1, 2], [3, 5])) == 2
    - np.allclose(f([1, 2, 4], [5, 7, 9]), (-3.2118, 0.0325), atol=1e-3)
  answers:
    - |-
      from scipy import stats
      f = lambda a, b: tuple(stats.ttest_ind(a, b))
    - from scipy.stats import ttest_ind as f
    - |-
      from scipy import stats
      f = lambda a, b: pd.Series(stats.ttest_ind(a, b))
    - from scipy.stats import mannwhitneyu as f

derivative:
  tests:
    - |-
      import sympy
      x = sympy.Symbol('x')
      sympy.simplify(f(x) - 2 * x * sympy.cos(x**2)) == 0
    - |-
      import sympy
      x = sympy.Symbol('x')
      f(x).subs(x, 0) == 0 and f(x).free_symbols == {x}
    - |-
      import sympy
      show f(sympy.Symbol('t', real=True))
  answers:
    - |-
      import sympy
      f = lambda x: sympy.sin(x**2).diff(x)
    - |-
      import sympy
      f = lambda x: sympy.Derivative(sympy.sin(x**2), x)
    - |-
      import sympy
      f = lambda x: (2 * x * sympy.cos(x**2)).rewrite(sympy.exp)
    - |-
      import sympy
      f = lambda x: 2.0 * x * sympy.cos(x * x)
    - |-
      import sympy
      f = lambda x: sympy.cos(x**2)

graph:
  tests:
    - ('a', 'b') in f(['ab', 'cb']).edges and f(['ab']).number_of_nodes() == 2
    - |-
      import networkx as nx
      nx.shortest_path(f(['ab', 'cb']), 'a', 'c') == list('abc')
    - show dict(f(['ab', 'cb']).degree)
  answers:
    - |-
      import networkx as nx
      f = lambda pairs: nx.Graph(list(map(tuple, pairs)))
    - |-
      import networkx as nx
      f = lambda pairs: nx.Graph([(b, a) for a, b in pairs])
    - |-
      import networkx as nx
      f = lambda pairs: nx.freeze(nx.DiGraph(list(map(tuple, pairs))).to_undirected(as_view=True))
    - |-
      import networkx as nx
      f = lambda pairs: nx.from_pandas_edgelist(pd.DataFrame(map(tuple, pairs)), 0, 1)
    - |-
      import networkx as nx
      f = lambda pairs: nx.DiGraph(list(map(tuple, pairs)))
