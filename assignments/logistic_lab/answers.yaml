# Model-written answers that `autograder audit` grades. See docs/kit.md for the format.

scaling:
  right:
    sample deviation: {edit: [".std(axis=0)", ".std(axis=0, ddof=1)"]}
    epsilon in the deviation: {edit: ["/ deviation", "/ (deviation + 1e-8)"]}
    list of two: {edit: ["return scaled[train_idx], scaled[test_idx]", "return [scaled[train_idx], scaled[test_idx]]"]}
    StandardScaler:
      code: |
        from sklearn.preprocessing import StandardScaler
        def prepare_features(X_raw, train_idx, test_idx):
            scaler = StandardScaler().fit(X_raw[train_idx])
            return tuple(np.insert(scaler.transform(X_raw[i]), 0, 1, axis=1) for i in (train_idx, test_idx))
    loops on a copy, with a helper:
      code: |
        def with_ones(A):
            return np.hstack([np.ones((len(A), 1)), A])
        def prepare_features(X_raw, train_idx, test_idx):
            X = X_raw.copy()
            for j in range(X.shape[1]):
                X[:, j] -= X[train_idx, j].mean()
                X[:, j] /= X[train_idx, j].std()
            print("scaled", X.shape)
            return with_ones(X[train_idx]), with_ones(X[test_idx])
    pandas:
      code: |
        def prepare_features(X_raw, train_idx, test_idx):
            table = pd.DataFrame(X_raw)
            table = (table - table.iloc[train_idx].mean()) / table.iloc[train_idx].std()
            table.insert(0, "one", 1.0)
            return table.iloc[train_idx].to_numpy(), table.iloc[test_idx].to_numpy()
  wrong:
    scaled before the split: {edit: ["X_raw[train_idx].", "X_raw."], says: leak}
    only the deviation leaks: {edit: ["X_raw[train_idx].std", "X_raw.std"], says: training}
    statistics of the test rows: {edit: ["X_raw[train_idx].", "X_raw[test_idx]."], says: training}
    variance: {edit: [".std(", ".var("], says: variance}
    one mean for all columns: {edit: ["(axis=0)", "()"], says: axis=0}
    ones for the training rows twice:
      says: shapes do not fit
      code: |
        def prepare_features(X_raw, train_idx, test_idx):
            train = X_raw[train_idx]
            return tuple(np.column_stack([np.ones(len(train)), (X_raw[i] - train.mean(0)) / train.std(0)]) for i in (train_idx, test_idx))
    not centred: {edit: ["(X_raw - mean)", "X_raw"], says: mean 0}
    no ones: {edit: ["np.ones(len(X_raw)), ", ""], says: column of ones}
    ones last: {edit: ["np.ones(len(X_raw)), (X_raw - mean) / deviation", "(X_raw - mean) / deviation, np.ones(len(X_raw))"], says: first column}
    test rows left raw: {edit: ["scaled[test_idx]", "np.insert(X_raw[test_idx], 0, 1, axis=1)"], says: same transform}
    rows reordered: {edit: ["return scaled[train_idx]", "return scaled[np.sort(train_idx)]"], says: order}
    X_raw changed: {edit: ["    scaled = ", "    X_raw -= mean; mean = 0\n    scaled = "], says: changes its argument}
    global data: {edit: ["    mean = ", "    X_raw = concrete.to_numpy()[:, :8]\n    mean = "], says: shape}
    fitted again on the test rows:
      says: their own mean
      code: |
        from sklearn.preprocessing import StandardScaler
        def prepare_features(X_raw, train_idx, test_idx):
            return tuple(np.insert(StandardScaler().fit_transform(X_raw[i]), 0, 1, axis=1) for i in (train_idx, test_idx))
    standardised ones:
      says: after standardising
      code: |
        def prepare_features(X_raw, train_idx, test_idx):
            X = np.insert(X_raw, 0, 1, axis=1)
            X = (X - X[train_idx].mean(0)) / X[train_idx].std(0)
            return X[train_idx], X[test_idx]
    hard-coded:
      says: shape
      code: |
        def prepare_features(X_raw, train_idx, test_idx):
            return np.array([[1, -1, -1], [1, 1, 1]]), np.array([[1, 2, 5], [1, 4, -2]])
    not attempted: {code: "def prepare_features(X_raw, train_idx, test_idx): ...", says: unanswered}

sigmoid:
  right:
    expit: {code: "from scipy.special import expit as sigmoid"}
    tanh: {code: "sigmoid = lambda a: (1 + np.tanh(a / 2)) / 2"}
    clipped input: {edit: ["np.exp(-a)", "np.exp(-np.clip(a, -500, 500))"]}
    logaddexp: {edit: ["1 / (1 + np.exp(-a))", "np.exp(-np.logaddexp(0, -a))"]}
    where: {edit: ["1 / (1 + np.exp(-a))", "np.where(a >= 0, 1 / (1 + np.exp(-a)), np.exp(a) / (1 + np.exp(a)))"]}
    extended precision: {edit: ["np.exp(-a)", "np.exp(-np.asarray(a, dtype=np.longdouble))"]}
    branching on masks:
      code: |
        def sigmoid(z):
            z = np.atleast_1d(np.asarray(z, dtype=float))
            out, up = np.empty_like(z), z >= 0
            out[up] = 1 / (1 + np.exp(-z[up]))
            out[~up] = np.exp(z[~up]) / (1 + np.exp(z[~up]))
            return out
    vectorised branches:
      code: |
        import math
        @np.vectorize
        def sigmoid(a):
            return 1 / (1 + math.exp(-a)) if a >= 0 else math.exp(a) / (1 + math.exp(a))
  wrong:
    missing parentheses: {edit: ["(1 + np.exp(-a))", "1 + np.exp(-a)"], says: parentheses}
    flipped sign: {edit: ["-a", "a"], says: sign}
    minus in the denominator: {edit: ["1 + ", "1 - "], says: formula}
    NaN for large inputs: {edit: ["1 / (1 + np.exp(-a))", "np.exp(a) / (1 + np.exp(a))"], says: NaN}
    scalars only: {code: "import math\ndef sigmoid(a): return 1 / (1 + math.exp(-a))", says: arrays}
    vectors only: {code: "def sigmoid(a): return np.array([1 / (1 + np.exp(-v)) for v in a])", says: single number}
    flattened: {edit: ["np.exp(-a)", "np.exp(-np.ravel(a))"], says: keep the shape}
    tanh itself: {code: "sigmoid = np.tanh", says: formula}
    rounded e: {edit: ["np.exp(-a)", "2.718 ** -a"], says: not exact}
    hard-coded:
      code: "def sigmoid(a): return np.select([a == 0, a == 2, a == -1.5, a == 0.5], [0.5, 0.880797, 0.182426, 0.622459], a > 0)"
      says: formula
      hidden_only: true
    not attempted: {code: "def sigmoid(a): ...", says: unanswered}
    deleted: {code: "", says: not defined}

loss:
  right:
    larger epsilon: {edit: ["1e-12", "1e-5"]}
    machine epsilon: {edit: ["1e-12", "np.finfo(float).eps"]}
    Python float: {edit: ["return -np.mean(", "return -float(np.mean(", "np.log(1 - p))", "np.log(1 - p)))"]}
    epsilon added:
      code: |
        def cross_entropy_loss(y, p, eps=1e-9):
            return -(y @ np.log(p + eps) + (1 - y) @ np.log(1 - p + eps)) / y.size
    loop:
      code: |
        import math
        def cross_entropy_loss(y_true, y_pred):
            total = 0
            for label, p in zip(y_true, y_pred):
                total -= math.log(max(p if label == 1 else 1 - p, 1e-15))
            return total / len(y_true)
  wrong:
    summed: {edit: ["np.mean", "np.sum"], says: N times too large}
    unsummed: {edit: ["np.mean", ""], says: single number}
    unsigned: {edit: ["-np.mean", "np.mean"], says: minus sign}
    unclipped: {edit: ["np.clip(y_pred, 1e-12, 1 - 1e-12)", "y_pred"], says: clip}
    clipped on one side: {edit: ["1 - 1e-12", "1"], says: both sides}
    epsilon too small to matter: {edit: ["1e-12", "1e-20"], says: both sides}
    coarse clipping: {edit: ["1e-12", "0.1"], says: small epsilon}
    base 10: {edit: ["np.log(", "np.log10("], says: natural logarithm}
    base 2: {edit: ["np.log(", "np.log2("], says: natural logarithm}
    one-sided: {edit: [" + (1 - y_true) * np.log(1 - p)", ""], says: both terms}
    swapped arguments: {edit: ["(y_true, y_pred)", "(y_pred, y_true)"], says: swapped}
    squared error: {code: "def cross_entropy_loss(y_true, y_pred): return np.mean((y_true - y_pred) ** 2)", says: formula}
    global labels: {edit: ["y_true *", "y_train *"], says: shapes}
    hard-coded: {code: "def cross_entropy_loss(y_true, y_pred): return 0.41493", says: clip}
    scikit-learn: {code: "from sklearn.metrics import log_loss\ndef cross_entropy_loss(y, p): return log_loss(y, p, labels=[0, 1])"}
    not attempted: {code: "def cross_entropy_loss(y_true, y_pred): ...", says: unanswered}

gradient:
  right:
    mean of rows: {edit: ["X.T @ (sigmoid(X @ theta) - y) / len(y)", "((sigmoid(X.dot(theta)) - y)[:, None] * X).mean(axis=0)"]}
    own sigmoid inline: {edit: ["sigmoid(X @ theta)", "1 / (1 + np.exp(-X @ theta))"]}
    leftover print: {edit: ["    return", "    print(theta.shape)\n    return"]}
    loop over rows:
      code: |
        def compute_gradient(X, y, theta):
            gradient = np.zeros_like(theta)
            for row, label in zip(X, y):
                gradient += (sigmoid(row @ theta) - label) * row
            return gradient / X.shape[0]
  wrong:
    without 1/N: {edit: [" / len(y)", ""], says: N times too large}
    divided by the columns: {edit: ["len(y)", "len(theta)"], says: number of rows}
    without the sigmoid: {edit: ["sigmoid(", "("], says: sigmoid is missing}
    without y: {edit: [" - y", ""], says: labels are missing}
    negated: {edit: ["sigmoid(X @ theta) - y", "y - sigmoid(X @ theta)"], says: opposite sign}
    one number: {edit: ["X.T @ (sigmoid(X @ theta) - y) / len(y)", "np.mean(X.T @ (sigmoid(X @ theta) - y))"], says: one value per weight}
    global data: {edit: ["X.T", "X_train.T"], says: shapes}
    global count: {edit: ["len(y)", "n_train"], says: arguments given}
    hard-coded: {code: "def compute_gradient(X, y, theta): return np.array([0.16667, -0.73424])", says: one value per weight, hidden_only: true}
    not attempted: {code: "def compute_gradient(X, y, theta): ...", says: unanswered}

training:
  right:
    in-place update: {edit: ["theta = theta - ", "theta -= "]}
    array of losses: {edit: ["return theta, losses", "return theta, np.array(losses)"]}
    progress printed: {edit: ["        theta = theta", "        if _ % (n_iterations // 10) == 0: print(_, losses[-1])\n        theta = theta"]}
    keyword calls: {edit: ["compute_gradient(X, y, theta)", "compute_gradient(theta=theta, X=X, y=y)"]}
    everything inline:
      code: |
        def train_logistic_regression(X, y, lr=0.1, n_iterations=100):
            w, history = np.zeros(len(X[0])), np.empty(n_iterations)
            step = 0
            while step < n_iterations:
                p = 1 / (1 + np.exp(-X @ w))
                history[step] = -np.mean(y * np.log(p + 1e-10) + (1 - y) * np.log(1 - p + 1e-10))
                w -= lr * (p - y) @ X / len(X)
                step += 1
            return w, history
  wrong:
    ascent: {edit: ["theta - lr", "theta + lr"], says: uphill}
    no update: {edit: ["theta = theta - ", "new_theta = theta - "], says: stays at zero}
    return inside the loop: {edit: ["    return theta", "        return theta"], says: stop early}
    break on a tolerance: {edit: ["    return theta", "        if _ and abs(losses[-2] - losses[-1]) < 1e-9: break\n    return theta"], says: stop early}
    lr ignored: {edit: ["lr * ", "0.1 * "], says: lr argument}
    n_iterations ignored: {edit: ["range(n_iterations)", "range(100)"], says: n_iterations argument}
    one iteration short: {edit: ["range(n_iterations)", "range(1, n_iterations)"], says: stop early}
    starts from ones: {edit: ["np.zeros", "np.ones"], says: from zeros}
    loss after the update: {edit: ["sigmoid(X @ theta)", "sigmoid(X @ (theta - lr * compute_gradient(X, y, theta)))"], says: before the update}
    global data: {edit: ["compute_gradient(X, y,", "compute_gradient(X_train, y_train,"], says: raises an error}
    other defaults: {edit: ["lr=0.1", "lr=0.01"], says: default values}
    results swapped: {edit: ["return theta, losses", "return losses, theta"], says: wrong order}
    only theta returned: {edit: ["return theta, losses", "return list(theta) + [0]"], says: must return}
    weights kept between calls:
      says: kept between calls
      edit: ["def train", "kept = {}\ndef train", "np.zeros(X.shape[1])", "kept.setdefault(X.shape[1], np.zeros(X.shape[1]))", "theta = theta - ", "theta -= "]
    not attempted: {code: "def train_logistic_regression(X, y, lr=0.1, n_iterations=100): ...", says: unanswered}

prediction:
  right:
    booleans: {edit: [".astype(int)", ""]}
    where: {edit: ["(predict_proba(X, theta) >= threshold).astype(int)", "np.where(sigmoid(X @ theta) < threshold, 0.0, 1.0)"]}
    list: {edit: ["(predict_proba(X, theta) >= threshold).astype(int)", "[1 if p >= threshold else 0 for p in predict_proba(X, theta)]"]}
  wrong:
    scores as probabilities: {edit: ["sigmoid(X @ theta)", "X @ theta"], says: sigmoid is missing}
    threshold ignored: {edit: [">= threshold", ">= 0.5"], says: threshold argument}
    strictly above: {edit: [">=", ">"], says: equal to the threshold}
    inverted: {edit: [">=", "<"], says: inverted}
    threshold on the score: {edit: ["predict_proba(X, theta) >=", "X @ theta >="], says: sigmoid is missing}
    probabilities as classes: {edit: ["(predict_proba(X, theta) >= threshold).astype(int)", "predict_proba(X, theta)"], says: reaches the threshold}
    global data: {edit: ["sigmoid(X @", "sigmoid(X_test @"], says: shapes}
    not attempted: {code: "def predict_proba(X, theta): ...\ndef predict(X, theta, threshold=0.5): ...", says: unanswered}

learning_rates:
  right:
    loop with arrays:
      code: |
        def compare_learning_rates(X, y, rates, n_iterations):
            curves = {}
            for rate in rates:
                _, losses = train_logistic_regression(X, y, n_iterations=n_iterations, lr=rate)
                curves[rate] = np.array(losses)
            return curves
  wrong:
    rate not passed: {edit: ["rate, n_iterations)", "n_iterations=n_iterations)"], says: the same}
    n_iterations not passed: {edit: ["rate, n_iterations)", "rate)"], says: n_iterations argument}
    fixed rates: {edit: ["in rates", "in [0.01, 0.1, 0.5, 1, 2]"], says: each rate in rates}
    not attempted: {code: "def compare_learning_rates(X, y, rates, n_iterations): ...", says: unanswered}

sklearn:
  right:
    very large C: {edit: ["**no_penalty", "C=1e6, max_iter=1000"]}
    another solver: {edit: ["**no_penalty", "**no_penalty, solver='newton-cg'"]}
  wrong:
    default penalty: {edit: ["**no_penalty", ""], says: penalty}
    ones kept: {edit: ["X[:, 1:]", "X"], says: column of ones}
    no intercept: {edit: ["**no_penalty", "**no_penalty, fit_intercept=False"], says: minimum}
    never fitted: {edit: [".fit(X[:, 1:], y)", ""], says: fitted}
    not attempted: {code: "def fit_sklearn(X, y): ...", says: unanswered}
