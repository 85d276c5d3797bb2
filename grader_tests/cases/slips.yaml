# Model-written beginners' slips, each with its true cause. `edit` and `code` are as in answers.yaml.
# `says` must be in the check's message, and `line` in the student's line that it quotes.
# `hint` must be in the mistake that it names. Where a row has none, no mistake may be named.
# `earlier` gives a wrong answer to another question first.

logistic_lab:
  scaling:
    - {edit: ["np.ones(len(X_raw))", "np.ones(len(train_idx))"], cause: raised, says: shapes do not fit, line: column_stack}
    - {edit: ["np.ones(len(X_raw))", "ones(len(X_raw))"], cause: raised, says: does not know one of the names, line: "ones("}
    - {edit: ["np.column_stack([np.ones(len(X_raw)), (X_raw - mean) / deviation])", "np.column_stack(np.ones(len(X_raw)), (X_raw - mean) / deviation)"], cause: raised, says: parameters}
    - {edit: ["column_stack", "hstack"], cause: raised, says: shapes do not fit, line: hstack}
    - {edit: [".mean(axis=0)", ".mean(axis=1)"], cause: raised, says: shapes do not fit}
    - {edit: [".mean(axis=0)", ".mean"], cause: raised, says: of a type that it does not accept}
    - {edit: ["X_raw[train_idx].mean", "X_raw(train_idx).mean"], cause: raised, says: is not a function, line: "X_raw(train_idx)"}
    - {edit: ["X_raw[train_idx].mean", "X_raw.iloc[train_idx].mean"], cause: raised, says: lacks the attribute, line: iloc}
    - {edit: [".std(", ".stdev("], cause: raised, says: lacks the attribute, line: stdev}
    - {edit: ["scaled[train_idx], scaled[test_idx]", "scaled[test_idx], scaled[train_idx]"], cause: wrong order, says: "(X_train, X_test)"}
    - {edit: ["scaled[train_idx], scaled[test_idx]", "scaled"], cause: wrong shape, says: "must return (X_train, X_test)"}
    - {edit: ["    return scaled[train_idx], scaled[test_idx]", "    X_train, X_test = scaled[train_idx], scaled[test_idx]"], cause: no return}
    - {edit: ["return scaled[train_idx], scaled[test_idx]", "return scaled[train_idx], ..."], cause: unanswered}
    - {edit: ["X_raw[train_idx].", "X_raw."], cause: wrong value, hint: leak}
    - {edit: [".std(", ".var("], cause: wrong value, hint: variance}
    - {edit: ["(axis=0)", "()"], cause: wrong value, hint: axis=0}
    - {edit: ["(X_raw - mean) / deviation", "X_raw - mean / deviation"], cause: wrong value, says: General advice}
    - {edit: ["np.ones(", "np.zeros("], cause: wrong value, hint: column of ones}
    - {edit: ["np.ones(len(X_raw)), ", ""], cause: wrong value, hint: column of ones}
    - {edit: ["return scaled[train_idx]", "return scaled[np.sort(train_idx)]"], cause: wrong order}
    - {edit: ["    scaled = ", "    X_raw -= mean; mean = 0\n    scaled = "], cause: wrong value, says: changes its argument}
    - {edit: ["    deviation", "      deviation"], cause: syntax error, says: indentation, line: deviation}
  sigmoid:
    - {edit: ["np.exp", "exp"], cause: raised, says: "name 'exp' is not defined", line: "exp(-a)"}
    - {edit: ["-a)", "-x)"], cause: raised, says: "name 'x' is not defined", line: "np.exp(-x)"}
    - {edit: ["np.exp", "numpy.exp"], cause: raised, says: does not know one of the names, line: numpy.exp}
    - {edit: ["np.exp(-a)", "e ** -a"], cause: raised, says: does not know one of the names}
    - {edit: ["np.exp(-a)", "np.e ^ -a"], cause: raised, says: of a type that it does not accept}
    - {edit: ["np.exp(-a)", "np.e(-a)"], cause: raised, says: is not a function}
    - {edit: ["np.exp(-a)", "np.exp[-a]"], cause: raised, says: cannot be indexed}
    - {edit: ["-a)", "-abs(a))"], cause: wrong value, hint: wrong for negative ones}
    - {edit: ["np.exp(-a)", "2.718 ** -a"], cause: wrong value, hint: not exact}
    - {edit: ["1 / (1 + np.exp(-a))", "np.round(1 / (1 + np.exp(-a)), 3)"], cause: wrong value, hint: not exact}
    - {edit: ["np.exp(-a)", "10 ** -a"], cause: wrong value, says: General advice}
    - {edit: ["1 / (", "1 // ("], cause: wrong value, says: General advice}
    - {edit: ["(1 + np.exp(-a))", "1 + np.exp(-a)"], cause: wrong value, hint: parentheses}
    - {edit: ["-a)", "a)"], cause: wrong value, hint: sign}
    - {edit: ["1 + ", "1 - "], cause: wrong value, says: infinite}
    - {edit: ["1 / (1 + np.exp(-a))", "np.exp(a) / (1 + np.exp(a))"], cause: wrong value, hint: very large inputs}
    - {edit: ["-a)", "-np.ravel(a))"], cause: wrong shape, says: shape 4 instead of shape 2 × 2}
    - {edit: ["np.exp(-a))", "np.exp(-a)"], cause: syntax error, says: do not pair up, line: "np.exp(-a)"}
    - {edit: ["def sigmoid(a):", "def sigmoid(a)"], cause: syntax error, line: "def sigmoid(a)"}
    - {edit: ["def sigmoid", "def sigmoid_fn"], cause: near name, says: defines sigmoid_fn}
    - {edit: ["def sigmoid", "def sigmoide"], cause: near name, says: defines sigmoide}
    - {edit: ["def sigmoid", "def Sigmoid"], cause: near name, says: defines Sigmoid}
    - {edit: ["def sigmoid", "def squash"], cause: undefined, says: sigmoid is not defined}
    - {edit: ["def sigmoid(a)", "def sigmoid()"], cause: raised, says: parameters}
    - {edit: ["return 1 / (1 + np.exp(-a))", "1 / (1 + np.exp(-a))"], cause: no return}
    - {edit: ["return 1 / (1 + np.exp(-a))", "print(1 / (1 + np.exp(-a)))"], cause: prints}
    - {code: "def sigmoid(a):\n    ...", cause: unanswered}
    - {code: "def sigmoid(a):\n    return ...", cause: unanswered}
    - {code: "def sigmoid(a):\n    return 1 / (1 + ...)", cause: raised, says: "'...' is still standing"}
    - {code: "def sigmoid(a):\n    return sigmoid(a)", cause: raised, says: calls itself}
    - {code: "sigmoid = 1 / (1 + np.exp(-a))", cause: earlier cell, says: "name 'a' is not defined", line: "sigmoid = "}
    - {code: "sigmoid = 0.5", cause: wrong shape, says: not a function}
    - {code: "import math\ndef sigmoid(a):\n    return 1 / (1 + math.exp(-a))", cause: raised, hint: must take arrays, line: math.exp}
    - {code: "def sigmoid(a):\n    if a < -500:\n        return 0\n    return 1 / (1 + np.exp(-a))", cause: raised, hint: must take arrays, line: "if a"}
    - {code: "def sigmoid(a):\n    return np.array([1 / (1 + np.exp(-v)) for v in a])", cause: raised, hint: single number}
    - {code: "import no_such_library\ndef sigmoid(a):\n    return 1 / (1 + np.exp(-a))", cause: earlier cell, says: not installed, line: import no_such}
    - {code: "def sigmoid(a):\n    return str(1 / (1 + np.exp(-a)))", cause: wrong shape, says: str instead of numbers}
  loss:
    - {edit: ["np.log(", "np.ln("], cause: raised, says: no function of that name, line: np.ln}
    - {edit: ["1e-12", "eps"], cause: raised, says: "name 'eps' is not defined"}
    - {edit: ["1e-12", "10 ^ -12"], cause: wrong value, hint: probability is 0 or 1}
    - {edit: ["(1 - y_true) * np", "(1 - y_true)(np", "np.log(1 - p))", "np.log(1 - p)))"], cause: raised, says: is not a function}
    - {edit: ["    p = np.clip", "    np.clip"], cause: raised, says: "name 'p' is not defined"}
    - {edit: ["y_true *", "y_train *"], cause: raised, says: reads the global variable y_train}
    - {edit: ["np.mean", "np.sum"], cause: wrong value, hint: N times too large}
    - {edit: ["np.mean", ""], cause: wrong shape, hint: one loss per example}
    - {edit: ["-np.mean", "np.mean"], cause: wrong value, hint: minus sign}
    - {edit: ["np.log(", "np.log10("], cause: wrong value, hint: natural logarithm}
    - {edit: ["np.log(p) +", "np.log(p) -"], cause: wrong value, says: General advice}
    - {edit: ["np.log(1 - p)", "np.log(p - 1)"], cause: wrong value, says: holds nan}
    - {edit: ["np.log(", "100 * np.log("], cause: wrong value, says: General advice}
    - {edit: ["(y_true, y_pred)", "(y_pred, y_true)"], cause: wrong value, hint: swapped}
    - {edit: ["np.clip(y_pred, 1e-12, 1 - 1e-12)", "y_pred"], cause: wrong value, hint: probability is 0 or 1}
    - {edit: ["np.clip(y_pred, 1e-12, 1 - 1e-12)", "max(y_pred, 1e-12)"], cause: raised, hint: must take arrays}
    - {code: "from sklearn.metrics import log_loss as ll\ndef cross_entropy_loss(y, p):\n    return ll(y, p)", cause: forbidden, line: "ll(y, p)"}
  gradient:
    - {edit: ["X @ theta", "X * theta"], cause: raised, says: shapes do not fit, line: "X * theta"}
    - {edit: ["X.T @", "X @"], cause: raised, says: shapes do not fit}
    - {edit: ["X.T @", "X.T *"], cause: wrong shape, hint: one value per weight}
    - {edit: ["X.T", "X.t"], cause: raised, says: lacks the attribute}
    - {edit: ["len(y)", "N"], cause: raised, says: "name 'N' is not defined"}
    - {edit: ["sigmoid(X @ theta) - y", "sigmoid(X @ theta - y)"], cause: wrong value, says: General advice}
    - {edit: ["len(y)", "n_train"], cause: wrong value, says: General advice}
    - {edit: [" / len(y)", ""], cause: wrong value, hint: N times too large}
    - {edit: ["sigmoid(X @ theta) - y", "y - sigmoid(X @ theta)"], cause: wrong value, hint: opposite sign}
    - {earlier: {sigmoid: flipped sign}, cause: earlier question, says: uses sigmoid}
    - {earlier: {sigmoid: not attempted}, cause: earlier question, says: uses sigmoid}
    - {earlier: {loss: summed}, edit: [" - y", ""], cause: wrong value, hint: labels are missing}
  training:
    - {edit: ["np.zeros(X.shape[1])", "0"], cause: raised, says: shapes do not fit, line: "X @ theta"}
    - {edit: ["X.shape[1]", "X.shape[0]"], cause: raised, says: shapes do not fit}
    - {edit: ["X.shape[1]", "X.shape(1)"], cause: raised, says: is not a function}
    - {edit: ["range(n_iterations)", "n_iterations"], cause: raised, says: not iterable, line: "for _ in"}
    - {edit: ["        losses.append", "        losses = losses.append"], cause: raised, says: A value is None}
    - {edit: ["    theta = np.zeros(X.shape[1])\n", ""], cause: raised, says: before it has been given a value}
    - {edit: ["compute_gradient(X, y, theta)", "compute_gradient(X, y)"], cause: raised, says: parameters}
    - {edit: ["return theta, losses", "return losses, theta"], cause: wrong order, says: "(theta, losses)"}
    - {edit: ["return theta, losses", "return theta"], cause: wrong shape, says: "must return (theta, losses)"}
    - {edit: ["return theta, losses", "return theta, losses[-1]"], cause: wrong shape, says: a single number instead of shape 10}
    - {edit: ["theta - lr", "theta + lr"], cause: wrong value, hint: uphill}
    - {edit: ["theta - lr * ", "theta - "], cause: wrong value, says: General advice}
    - {edit: ["theta = theta - lr", "theta = -lr"], cause: wrong value, says: General advice}
    - {edit: ["        theta = theta", "    theta = theta"], cause: wrong value, says: General advice}
    - {edit: ["    return theta", "        return theta"], cause: wrong value, hint: fewer losses}
    - {edit: ["np.zeros(", "np.random.rand("], cause: wrong value, hint: Two identical calls differ}
    - {edit: ["    losses = []\n", "", "def train", "losses = []\ndef train"], cause: wrong value, hint: Two identical calls differ}
    - {edit: ["sigmoid(X @ theta)", "X @ theta"], cause: wrong value, says: General advice}
    - {earlier: {gradient: negated}, cause: earlier question, says: uses compute_gradient}
    - {earlier: {sigmoid: flipped sign}, cause: earlier question, says: uses sigmoid}
  prediction:
    - {edit: [">= threshold", "=> threshold"], cause: syntax error, line: "=> threshold"}
    - {edit: [">= threshold", ">= treshold"], cause: raised, says: does not know one of the names}
    - {edit: ["(predict_proba(X, theta) >= threshold).astype(int)", "1 if predict_proba(X, theta) >= threshold else 0"], cause: raised, says: single truth value}
    - {edit: ["(predict_proba(X, theta) >=", "(predict_proba >="], cause: raised, says: of a type that it does not accept}
    - {edit: [">=", ">"], cause: wrong value, hint: equal to the threshold}
    - {edit: ["return (predict_proba(X, theta) >= threshold).astype(int)", "..."], cause: unanswered, says: of predict with}
  learning_rates:
    - {edit: ["[1] for", " for"], cause: wrong shape}
    - {edit: ["[1] for", "[0] for"], cause: wrong shape, says: shape 2 instead of shape 10}
    - {edit: ["rate, n_iterations)", "n_iterations=n_iterations)"], cause: wrong value, hint: All the curves are the same}
  sklearn:
    - {edit: ["**no_penalty", "C=inf"], cause: raised, says: "name 'inf' is not defined", line: C=inf}
    - {edit: ["**no_penalty", "penalty='nothing'"], cause: raised}
    - {edit: ["X[:, 1:]", "X[1:]"], cause: raised, says: shapes do not fit}
    - {edit: ["X[:, 1:]", "X"], cause: wrong value, hint: Drop the column of ones}
    - {edit: ["X[:, 1:]", "X[:, :-1]"], cause: wrong value, says: General advice}
    - {edit: ["**no_penalty", ""], cause: wrong value, hint: penalty is still on}
    - {edit: [".fit(X[:, 1:], y)", ""], cause: wrong value, says: not fitted}

classification_workshop:
  task_kinds:
    - {edit: ['"multilabel"', "multilabel"], cause: earlier cell, says: "name 'multilabel' is not defined", line: task_a}
    - {edit: ['"multiclass"', '"multiclass'], cause: syntax error, line: task_c}
    - {edit: ['"multiclass"', '"many"'], cause: wrong value, says: not one of the accepted choices}
    - {edit: ['"multiclass"', "..."], cause: unanswered, says: task_c}
  line:
    - {edit: [".reshape(-1, 1)", ""], cause: raised, hint: make x a column}
    - {edit: ["(-1, 1)", "(1, -1)"], cause: raised, says: shapes do not fit}
    - {edit: ["LinearRegression()", "LinearRegression"], cause: raised, line: LinearRegression.fit}
    - {edit: ["LinearRegression()", "linearRegression()"], cause: raised, says: does not know one of the names}
    - {edit: ["model.coef_", "model.coef"], cause: raised, says: lacks the attribute}
    - {edit: ["0.5 - ", "-"], cause: wrong value, hint: "0.5, not 0"}
    - {edit: ["(0.5 - model.intercept_)", "0.5 - model.intercept_"], cause: wrong value, says: General advice}
  logistic:
    - {edit: ["LogisticRegression()", "LinearRegression()"], cause: wrong shape, says: LinearRegression instead of LogisticRegression}
    - {edit: [", y)  #", ", y).predict(x.reshape(-1, 1))  #"], cause: wrong shape, says: ndarray instead of}
    - {edit: ["-model", "model"], cause: wrong value, hint: opposite sign}
  split:
    - {edit: ["stratify=y", "stratify=True"], cause: raised, says: has a value that the function called does not accept, line: stratify=True}
    - {edit: ["test_size=test_size", "test_size"], cause: raised}
    - {edit: ["random_state", "seed"], cause: raised, says: parameters}
    - {edit: ["test_size=test_size", "train_size=test_size"], cause: wrong value, hint: "each other's size"}
    - {edit: ["test_size=test_size", "test_size=0.2"], cause: wrong value, hint: does not follow test_size}
    - {edit: [", stratify=y", ""], cause: wrong value, hint: proportions}
    - {edit: [", random_state=42", ""], cause: wrong value, hint: same split}
    - {edit: ["42", "0"], cause: wrong value, says: General advice}
    - {code: "def split_data(X, y, test_size):\n    a, b, c, d = train_test_split(X, y, stratify=y, random_state=42, test_size=test_size)\n    return a, c, b, d", cause: wrong order}
  pipeline:
    - {edit: ["X_train, X_test, y_train, y_test =", "X_train, X_test ="], cause: raised, says: as many names}
    - {edit: ["X_train, X_test, y_train, y_test =", "X_train, y_train, X_test, y_test ="], cause: raised, line: model.fit}
    - {edit: ["return model, X_test, y_test", "return X_test, y_test, model"], cause: wrong order}
    - {edit: ["    model.fit(X_train, y_train)\n", ""], cause: wrong value, hint: fitted Pipeline}
    - {edit: ["fit(X_train, y_train)", "fit(X, y)"], cause: wrong value, hint: leak}
    - {edit: ["0.2", "0.8"], cause: wrong shape, says: General advice}
    - {earlier: {split: not stratified}, cause: earlier question, says: uses split_data}
  regions:
    - {edit: [".reshape(grid_x.shape)", ""], cause: wrong shape, says: shape 6 instead of shape 2 × 3}
    - {edit: ["decision_function", "predict"], cause: wrong value, hint: classes or probabilities}
    - {edit: ["> 0", "> 0.5"], cause: wrong value, says: General advice}
  pixel_scaling:
    - {edit: [".fit(X_train)", ""], cause: raised, says: before it has been fitted}
    - {edit: [".fit(X_train)", ".fit(X_test)"], cause: wrong value, hint: leak}
    - {edit: ["transform(X_test)", "fit_transform(X_test)"], cause: wrong value, hint: their own mean}
    - {edit: ["scaler.transform(X_test)", "X_test"], cause: wrong value, says: General advice}
  one_vs_rest:
    - {edit: ["LogisticRegression(max_iter=1000))", "LogisticRegression(), max_iter=1000)"], cause: raised, says: parameters}
    - {edit: ["max_iter=1000", ""], cause: wrong value, hint: max_iter=1000}
  weight_maps:
    - {edit: ["model.estimators_", "model.estimator"], cause: raised, says: not iterable}
    - {edit: ["reshape(8, 8)", "reshape(8, 8).T"], cause: wrong value, hint: transposed}
    - {edit: ["65", '"65"'], cause: wrong shape, says: str instead of}
  by_hand:
    - {edit: ["y[:, None]", "y"], cause: raised, says: shapes do not fit}
    - {edit: ["Y.T", "Y"], cause: raised, says: shapes do not fit}
    - {edit: ["axis=1", "axis=0"], cause: wrong shape, says: shape 3 instead of shape 4}
    - {edit: ["classes[scores.argmax(axis=1)]", "scores.argmax(axis=1)"], cause: wrong value, hint: positions}
    - {edit: ["[LogisticRegression(max_iter=1000).fit(X, column) for column in Y.T]", "OneVsRestClassifier(LogisticRegression()).fit(X, Y).estimators_"], cause: forbidden, line: OneVsRest}
