"""Messages des tests. / The tests' messages."""

from gradekit import Hint

LEAK = Hint(
    "Les lignes de test influencent la mise à l'échelle : calculez moyenne et écart-type sur les seules "
    "lignes d'entraînement.",
    "The test rows leak into the scaling: take the mean and deviation from the training rows only.",
)
REFITTED = Hint(
    "Les lignes de test ont leur propre moyenne et leur propre écart-type : réutilisez ceux de l'entraînement.",
    "The test rows are scaled by their own mean and deviation: reuse those of the training rows.",
)
TEST_TRANSFORM = Hint(
    "Appliquez aux lignes de test exactement la même transformation qu'aux lignes d'entraînement.",
    "Give the test rows exactly the same transform as the training rows.",
)
VARIANCE = Hint("Divisez par l'écart-type, pas par la variance.", "Divide by the standard deviation, not the variance.")
ONE_MEAN = Hint(
    "Chaque colonne a sa propre moyenne et son propre écart-type : manque-t-il axis=0 ?",
    "Each column has its own mean and deviation: is axis=0 missing?",
)
STANDARDISE = Hint(
    "Chaque colonne d'entraînement doit avoir une moyenne de 0 et un écart-type de 1, dans l'ordre de train_idx.",
    "Each training column must have mean 0 and deviation 1, with its rows in the order of train_idx.",
)
ONES = Hint(
    "La première colonne des deux matrices doit valoir 1 : ajoutez-la après la standardisation.",
    "Both matrices need a first column of ones: add it after standardising.",
)
ROWS = Hint(
    "Chaque matrice a une ligne par indice reçu, et une colonne de plus que X_raw.",
    "Each matrix has a row for each index given, and one more column than X_raw.",
)
COPY = Hint("Travaillez sur une copie de X_raw.", "Work on a copy of X_raw.")

SIGMOID = Hint("Comparez votre code à la formule de σ(a).", "Compare your code with the formula for σ(a).")
PARENTHESES = Hint(
    "Manque-t-il des parenthèses autour du dénominateur ?",
    "Are the parentheses around the denominator missing?",
)
FLIPPED = Hint(
    "Votre courbe décroît : vérifiez le signe dans l'exponentielle.",
    "Your curve falls: check the sign in the exponential.",
)
ARRAYS = Hint(
    "La fonction doit accepter des tableaux : if, min, max, float et le module math ne traitent qu'un nombre.",
    "The function must take arrays: if, min, max, float and the math module handle only one number.",
)
NEEDS_ONE_NUMBER = "only (length-1|size-1|0-dimensional) arrays|truth value of an array"  # NumPy's errors for that
SAME_SHAPE = Hint("Le résultat doit garder la forme de a.", "The result must keep the shape of a.")
ROUNDED = Hint(
    "Votre valeur est proche, mais pas exacte : n'arrondissez ni e ni le résultat.",
    "Your value is close, but not exact: round neither e nor the result.",
)
NEGATIVES = Hint(
    "Le résultat est juste pour les entrées positives, mais faux pour les négatives.",
    "The result is right for positive inputs, but wrong for negative ones.",
)
SCALARS = Hint("La fonction doit aussi accepter un simple nombre.", "The function must also take a single number.")
LARGE = Hint(
    "Pour de très grandes entrées, le résultat doit tendre vers 0 ou 1, sans erreur ni NaN (inf / inf).",
    "For very large inputs the result must approach 0 or 1, with no error and no NaN (inf / inf).",
)

LOSS = Hint(
    "Comparez votre code à la formule de l'entropie croisée.",
    "Compare your code with the formula for cross-entropy.",
)
SUMMED = Hint(
    "Votre perte est N fois trop grande : manque-t-il la moyenne ?",
    "Your loss is N times too large: is the mean missing?",
)
UNSUMMED = Hint(
    "Vous renvoyez une perte par exemple : il faut un seul nombre.",
    "You return one loss per example: it must be a single number.",
)
UNSIGNED = Hint(
    "Votre perte est négative : manque-t-il le signe moins ?",
    "Your loss is negative: is the minus sign missing?",
)
LOG_BASE = Hint("Utilisez le logarithme naturel, np.log.", "Use the natural logarithm, np.log.")
ONE_SIDED = Hint(
    "Il faut les deux termes : celui de y et celui de 1 − y.",
    "Both terms are needed: the one in y and the one in 1 − y.",
)
SWAPPED = Hint("y_true et y_pred semblent intervertis.", "y_true and y_pred seem to be swapped.")
UNCLIPPED = Hint(
    "La perte est fausse quand une probabilité vaut 0 ou 1 : bornez des deux côtés, avec un epsilon comme 1e-12.",
    "The loss is wrong when a probability is 0 or 1: clip on both sides, with a small epsilon such as 1e-12.",
)

GRADIENT = Hint(
    "Comparez votre code à la formule du gradient, avec les arguments reçus.",
    "Compare your code with the formula for the gradient, using the arguments given.",
)
NO_MEAN = Hint(
    "Votre gradient est N fois trop grand : manque-t-il la moyenne ?",
    "Your gradient is N times too large: is the mean missing?",
)
WRONG_N = Hint(
    "Divisez par N, le nombre de lignes, pas de colonnes.", "Divide by N, the number of rows, not of columns."
)
NO_SIGMOID = Hint(
    "La sigmoïde manque : Xθ est un score, pas une probabilité.",
    "The sigmoid is missing: Xθ is a score, not a probability.",
)
NO_LABELS = Hint(
    "Les étiquettes manquent : l'erreur est la probabilité moins y.",
    "The labels are missing: the error is the probability minus y.",
)
NEGATED = Hint(
    "Votre gradient a le signe opposé : soustrayez dans l'autre sens.",
    "Your gradient has the opposite sign: subtract the other way round.",
)
ONE_PER_WEIGHT = Hint(
    "Le gradient est un vecteur : une valeur par poids.",
    "The gradient is a vector, with one value per weight.",
)

DESCENT = Hint(
    "Partez de zéros, puis retranchez lr fois le gradient à chaque itération.",
    "Start from zeros, then subtract lr times the gradient at each iteration.",
)
ASCENT = Hint(
    "Vous montez la pente : le pas doit être soustrait.", "You are going uphill: the step must be subtracted."
)
NO_UPDATE = Hint(
    "theta reste à zéro : la mise à jour manque, ou son résultat est perdu.",
    "theta stays at zero: the update is missing, or its result is lost.",
)
LR_IGNORED = Hint("L'argument lr n'a aucun effet.", "The lr argument has no effect.")
ITERATIONS_IGNORED = Hint("L'argument n_iterations n'a aucun effet.", "The n_iterations argument has no effect.")
STOPS_EARLY = Hint(
    "Il y a moins de pertes que d'itérations demandées : la boucle s'arrête-t-elle trop tôt ?",
    "There are fewer losses than the iterations asked for: does the loop stop early?",
)
LOSS_AFTER = Hint(
    "Vos pertes sont celles d'après la mise à jour : notez-les avant.",
    "Your losses are those after the update: record them before the update.",
)
LOSSES = Hint(
    "Notez une perte par itération, avant la mise à jour.",
    "Record one loss per iteration, before the update.",
)
REMEMBERS = Hint(
    "Deux appels identiques diffèrent : rien ne doit être tiré au hasard, ni gardé d'un appel à l'autre.",
    "Two identical calls differ: nothing may be random, or kept between calls.",
)
DEFAULTS = Hint(
    "Gardez les valeurs par défaut données dans l'énoncé.", "Keep the default values that the handout gives."
)
CONVERGENCE = Hint(
    "La descente doit atteindre le minimum de la perte.", "The descent must reach the minimum of the loss."
)

PROBABILITIES = Hint(
    "predict_proba renvoie une probabilité par ligne de X.",
    "predict_proba returns one probability per row of X.",
)
CLASSES = Hint(
    "predict renvoie, pour chaque ligne, 1 si la probabilité atteint le seuil, sinon 0.",
    "predict returns, for each row, 1 if the probability reaches the threshold, and 0 if not.",
)
INVERTED = Hint("Vos classes sont inversées.", "Your classes are inverted.")
THRESHOLD_IGNORED = Hint("L'argument threshold n'a aucun effet.", "The threshold argument has no effect.")
TIE = Hint("Une probabilité égale au seuil donne la classe 1.", "A probability equal to the threshold gives class 1.")

CURVES = Hint(
    "Renvoyez un dictionnaire qui associe à chaque taux de rates la liste de ses pertes.",
    "Return a dictionary from each rate in rates to its list of losses.",
)
SAME_CURVES = Hint(
    "Toutes les courbes sont identiques : passez chaque taux à l'entraînement.",
    "All the curves are the same: pass each rate to the training.",
)

FITTED = Hint(
    "Renvoyez une LogisticRegression déjà entraînée par fit.",
    "Return a LogisticRegression that has been fitted.",
)
DROP_ONES = Hint(
    "Retirez la colonne de 1, et elle seule : scikit-learn ajoute sa propre ordonnée à l'origine.",
    "Drop the column of ones, and no other: scikit-learn adds its own intercept.",
)
PENALISED = Hint(
    "Vos coefficients sont trop petits : une pénalité est encore active.",
    "Your coefficients are too small: a penalty is still on.",
)
OPTIMUM = Hint(
    "Le modèle doit atteindre le minimum de la perte sur X et y, avec une ordonnée à l'origine et sans pénalité.",
    "The model must reach the minimum of the loss on X and y, with an intercept and no penalty.",
)
