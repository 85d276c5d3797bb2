"""Messages des tests. / The tests' messages."""

from gradekit import Hint

TASK_WORDS = Hint(
    'Répondez par "binary", "multiclass" ou "multilabel".',
    'Answer with "binary", "multiclass" or "multilabel".',
)
IN_FRENCH = {"binaire": "binary", "multiclasse": "multiclass", "multi-étiquette": "multilabel"}
TASKS = Hint(
    "Combien y a-t-il de classes possibles, et un exemple peut-il en avoir plusieurs à la fois ?",
    "How many classes are possible, and can one example have several at once?",
)

COLUMN = Hint(
    "scikit-learn attend une matrice : faites de x une colonne avec reshape.",
    "scikit-learn expects a matrix: make x a column with reshape.",
)
IF_NOT_A_COLUMN = {COLUMN: "Expected (a )?2(D|-dimensional)"}  # scikit-learn's error for that
FIT = Hint(
    "Entraînez le modèle sur les arguments reçus, avec les réglages de l'énoncé.",
    "Fit the model to the arguments given, with the handout's settings.",
)
LINE_BOUNDARY = Hint(
    "Cherchez le x où la droite du modèle reçu vaut 0,5.", "Find the x at which the given model's line equals 0.5."
)
LINE_AT_ZERO = Hint(
    "La droite sépare les classes là où elle vaut 0,5, et non 0.",
    "The line parts the classes where it equals 0.5, not 0.",
)
LOGISTIC_BOUNDARY = Hint(
    "La probabilité vaut 0,5 là où le score vaut 0.", "The probability is 0.5 where the score is 0."
)
BOUNDARY_SIGN = Hint(
    "Votre frontière a le signe opposé : reprenez l'équation.",
    "Your boundary has the opposite sign: solve the equation again.",
)

SPLIT = Hint(
    "Séparez avec test_size, random_state=42 et stratify, et gardez l'ordre des quatre résultats.",
    "Split with test_size, random_state=42 and stratify, and keep the order of the four results.",
)
STRATIFY = Hint(
    "Les classes doivent garder leurs proportions : manque-t-il stratify ?",
    "The classes must keep their proportions: is stratify missing?",
)
SEED = Hint(
    "Deux appels doivent donner la même séparation : manque-t-il random_state=42 ?",
    "Two calls must give the same split: is random_state=42 missing?",
)
SIZES_SWAPPED = Hint(
    "L'entraînement et le test ont chacun la taille de l'autre : vérifiez test_size et l'ordre des résultats.",
    "The training and test parts have each other's size: check test_size and the order of the results.",
)
TEST_SIZE = Hint(
    "La taille de l'ensemble de test ne suit pas test_size.",
    "The size of the test set does not follow test_size.",
)

PIPELINE = Hint(
    "Renvoyez un Pipeline entraîné : un StandardScaler, puis une LogisticRegression.",
    "Return a fitted Pipeline: a StandardScaler, then a LogisticRegression.",
)
HELD_OUT = Hint(
    "Renvoyez, sans les modifier, les 20 % de lignes que split_data met de côté.",
    "Return, unchanged, the 20% of rows that split_data sets aside.",
)
LEAK = Hint(
    "Les lignes de test influencent l'apprentissage : n'appelez fit que sur les lignes d'entraînement.",
    "The test rows leak into the learning: call fit on the training rows only.",
)
TRAINING_ONLY = Hint(
    "N'appelez fit que sur les lignes d'entraînement, telles quelles.",
    "Call fit on the training rows only, as they are.",
)

GRID = Hint(
    "Il faut un score de decision_function par point : une ligne par valeur de ys, une colonne par valeur de xs.",
    "Give one decision_function score per point: a row for each value of ys, a column for each value of xs.",
)
NOT_SCORES = Hint(
    "Ce sont des classes ou des probabilités : utilisez decision_function.",
    "These are classes or probabilities: use decision_function.",
)
SCORE_SIGN = Hint(
    "Une probabilité de 0,5 correspond à un score de 0 : seul le signe compte.",
    "A probability of 0.5 is a score of 0: only the sign matters.",
)

SCALE = Hint(
    "Chaque pixel d'entraînement doit avoir une moyenne de 0 et un écart-type de 1.",
    "Each training pixel must have mean 0 and deviation 1.",
)
REFITTED = Hint(
    "Les images de test ont leur propre moyenne et leur propre écart-type : appliquez transform, sans fit.",
    "The test images are scaled by their own mean and deviation: use transform, with no fit.",
)
TEST_TRANSFORM = Hint(
    "Les images de test doivent subir la transformation apprise à l'entraînement : transform, sans fit.",
    "The test images must get the transform learnt in training: transform, with no fit.",
)
CONSTANT = Hint(
    "Un pixel constant a un écart-type nul : évitez la division par zéro.",
    "A constant pixel has zero deviation: avoid dividing by zero.",
)

ITERATIONS = Hint("Passez max_iter=1000 à la LogisticRegression.", "Pass max_iter=1000 to the LogisticRegression.")
MAPS = Hint(
    "Il faut une carte 8 × 8 par classifieur, dans l'ordre de model.estimators_.",
    "Give one 8 × 8 map per classifier, in the order of model.estimators_.",
)
TRANSPOSED = Hint(
    "Vos cartes sont transposées : les pixels se lisent ligne par ligne.",
    "Your maps are transposed: pixels are read row by row.",
)
LIMIT = Hint(
    "limit est la plus grande valeur absolue, toutes cartes confondues.",
    "limit is the largest absolute value over all the maps.",
)
PARAMETERS = Hint(
    "Comptez tous les nombres que fit ajuste dans un seul classifieur.",
    "Count all the numbers that fit adjusts in a single classifier.",
)
NO_INTERCEPT = Hint(
    "Vous comptez un poids par pixel, mais pas l'ordonnée à l'origine.",
    "You count one weight per pixel, but not the intercept.",
)

BINARISE = Hint(
    "Il faut une colonne de 0 et de 1 par classe, dans l'ordre de classes.",
    "Give one column of 0s and 1s per class, in the order of classes.",
)
ONE_EACH = Hint(
    "Il faut un nouveau classifieur pour chaque colonne de Y.",
    "Each column of Y needs a new classifier of its own.",
)
HIGHEST = Hint(
    "Pour chaque ligne, prenez la classe dont le score est le plus élevé.",
    "For each row, take the class whose score is highest.",
)
POSITIONS = Hint(
    "Vous renvoyez des positions : il faut les éléments de classes.",
    "You return positions: give the elements of classes.",
)
