# Model-written answers that `autograder audit` grades. See docs/kit.md for the format.

task_kinds:
  right:
    other spelling: {edit: ['"multilabel"', '"Multi-label"', '"multiclass"', '" multi class"']}
    in French: {edit: ['"binary"', '"binaire"']}
  wrong:
    multi-label as multiclass: {edit: ['"multilabel"', '"multiclass"'], says: several at once}
    unknown word: {edit: ['"multiclass"', '"many"'], says: answer with}
    not attempted: {code: "task_a = task_b = task_c = task_d = ...", says: unanswered}

line:
  right:
    array as the boundary: {edit: ["model.coef_[0]", "model.coef_", "x.reshape(-1, 1)", "x[:, None]"]}
    data frame: {edit: ["x.reshape(-1, 1)", "pd.DataFrame({'x': x})"]}
  wrong:
    not a column: {edit: [".reshape(-1, 1)", ""], says: reshape}
    boundary at zero: {edit: ["0.5 - ", "-"], says: equals 0.5}
    opposite sign: {edit: ["0.5 - model.intercept_", "model.intercept_ - 0.5"], says: opposite sign}
    no intercept: {edit: ["LinearRegression()", "LinearRegression(fit_intercept=False)"], says: settings}
    global data: {edit: ["x.reshape(-1, 1), y", "flipper.reshape(-1, 1), gentoo"], says: arguments given}
    hard-coded boundary: {edit: ["(0.5 - model.intercept_) / model.coef_[0]", "205.6"], says: equals 0.5}
  equivalent:
    "return LinearRegression().fit(x.reshape(-2, 1), y)": NumPy infers any negative size.

logistic:
  right:
    more iterations: {edit: ["LogisticRegression()", "LogisticRegression(max_iter=1000, solver='newton-cg')"]}
    item: {edit: ["-model.intercept_[0] / model.coef_[0, 0]", "(-model.intercept_ / model.coef_).item()"]}
  wrong:
    linear model: {edit: ["LogisticRegression()", "LinearRegression()"], says: type asked for}
    never fitted: {edit: [".fit(x.reshape(-1, 1), y)", ""], says: not fitted}
    boundary at a score of one half: {edit: ["-model.intercept_[0]", "(0.5 - model.intercept_[0])"], says: score is 0}
    opposite sign: {edit: ["-model", "model"], says: opposite sign}
  equivalent:
    "return LogisticRegression().fit(x.reshape(-2, 1), y)": NumPy infers any negative size.

split:
  right:
    unpacked: {code: "def split_data(X, y, test_size):\n    a, b, c, d = train_test_split(X, y, stratify=y, random_state=42, test_size=test_size)\n    return a, b, c, d"}
  wrong:
    not stratified: {edit: [", stratify=y", ""], says: stratify missing}
    no seed: {edit: [", random_state=42", ""], says: random_state=42 missing}
    another seed: {edit: ["42", "0"], says: random_state=42}
    size ignored: {edit: ["test_size=test_size", "test_size=0.2"], says: follow test_size}
    results out of order: {code: "def split_data(X, y, test_size):\n    a, b, c, d = train_test_split(X, y, stratify=y, random_state=42, test_size=test_size)\n    return a, c, b, d", says: order}
    not attempted: {code: "def split_data(X, y, test_size): ...", says: unanswered}

pipeline:
  right:
    named steps: {edit: ["    model = make_pipeline(StandardScaler(), LogisticRegression())", "    from sklearn.pipeline import Pipeline\n    model = Pipeline([('scale', StandardScaler()), ('fit', LogisticRegression(max_iter=1000))])"]}
    own split: {edit: ["split_data(X, y, 0.2)", "train_test_split(X, y, test_size=0.2, random_state=42, stratify=y)"]}
    keyword: {edit: ["0.2)", "test_size=0.2)"]}
  wrong:
    fitted on all rows: {edit: ["fit(X_train, y_train)", "fit(X, y)"], says: leak}
    fitted on the test rows: {edit: ["fit(X_train, y_train)", "fit(X_test, y_test)"], says: leak}
    scaled before the split: {edit: ["split_data(X,", "split_data(StandardScaler().fit_transform(X),"], says: unchanged}
    no scaler: {edit: ["StandardScaler(), ", ""], says: a StandardScaler}
    another share: {edit: ["0.2", "0.3"], says: 20%}
    not attempted: {code: "def train_pipeline(X, y): ...", says: unanswered}

regions:
  right:
    loops:
      code: |
        def score_grid(model, xs, ys):
            return np.array([model.decision_function([[x, y] for x in xs]) for y in ys])
        def classes_from_scores(scores):
            return scores >= 0
  wrong:
    transposed: {edit: ["np.meshgrid(xs, ys)", "np.meshgrid(xs, ys, indexing='ij')"], says: a row for each}
    classes on the grid: {edit: ["decision_function", "predict"], says: use decision_function}
    threshold on the score: {edit: ["> 0", "> 0.5"], says: only the sign}
  equivalent:
    "return (scores >= 0).astype(int)": At a score of exactly 0, either class is right.

pixel_scaling:
  right:
    fit_transform: {edit: [".fit(X_train)", "", "scaler.transform(X_train)", "scaler.fit_transform(X_train)"]}
    NumPy:
      code: |
        def scale_pixels(X_train, X_test):
            mean, deviation = X_train.mean(0), X_train.std(0, ddof=1)
            deviation[deviation == 0] = 1
            return (X_train - mean) / deviation, (X_test - mean) / deviation
  wrong:
    fitted on all rows: {edit: ["fit(X_train)", "fit(np.vstack([X_train, X_test]))"], says: leak}
    fitted again on the test rows: {edit: ["transform(X_test)", "fit_transform(X_test)"], says: with no fit}
    division by zero: {code: "def scale_pixels(A, B): return (A - A.mean(0)) / A.std(0), (B - A.mean(0)) / A.std(0)", says: dividing by zero}
    divided by 16: {code: "def scale_pixels(A, B): return A / 16, B / 16", says: mean 0}
    not attempted: {code: "def scale_pixels(X_train, X_test): ...", says: unanswered}

one_vs_rest:
  right:
    seeded and parallel: {edit: ["max_iter=1000)", "max_iter=1000, random_state=0), n_jobs=2"]}
  wrong:
    multinomial: {edit: ["OneVsRestClassifier", ""], says: type asked for}
    default iterations: {edit: ["max_iter=1000", ""], says: max_iter}
    never fitted: {edit: [".fit(X, y)", ""], says: not fitted}
  equivalent:
    "return OneVsRestClassifier(LogisticRegression(max_iter=1001)).fit(X, y)": The solver stops long before either bound.

weight_maps:
  right:
    list of maps: {edit: ["np.array([", "list([", "65", "8 * 8 + 1"]}
  wrong:
    transposed: {edit: ["reshape(8, 8)", "reshape(8, 8).T"], says: transposed}
    largest signed weight: {edit: ["np.abs(maps)", "maps"], says: absolute value}
    one limit per map: {edit: [".max()", ".max(axis=(1, 2))"], says: over all the maps}
    intercept forgotten: {edit: ["65", "64"], says: intercept}

by_hand:
  right:
    label_binarize: {edit: ["return (y[:, None] == classes).astype(int)", "from sklearn.preprocessing import label_binarize\n    return label_binarize(y, classes=classes)"]}
    probabilities: {edit: ["model.decision_function(X)", "model.predict_proba(X)[:, 1]"]}
    lists: {edit: ["classes[scores.argmax(axis=1)]", "[classes[np.argmax(row)] for row in scores]"]}
  wrong:
    labels as positions: {edit: ["== classes", "== np.arange(len(classes))"], says: order of classes}
    one model reused: {edit: ["    return [LogisticRegression(max_iter=1000).fit", "    model = LogisticRegression()\n    return [model.fit"], says: new classifier}
    the library's own: {edit: ["[LogisticRegression(max_iter=1000).fit(X, column) for column in Y.T]", "OneVsRestClassifier(LogisticRegression(max_iter=1000)).fit(X, Y).estimators_"]}
    votes: {edit: ["model.decision_function(X)", "model.predict(X)"], says: highest}
    lowest score: {edit: ["argmax", "argmin"], says: highest}
    positions returned: {edit: ["classes[scores.argmax(axis=1)]", "scores.argmax(axis=1)"], says: positions}
  equivalent:
    "return [LogisticRegression(max_iter=1001).fit(X, column) for column in Y.T]": The solver stops long before either bound.
