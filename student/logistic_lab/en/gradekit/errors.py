"""Explains a kind of exception to a beginner.

The texts are fixed. An exception's message only chooses among them, so none of it reaches a feedback page this way.
"""

import re

from .words import Hint

_SHAPES = (
    r"broadcast|matmul|not aligned|shape mismatch|mismatch in (?:its core )?dim|must match exactly|cannot reshape"
    r"|same (?:number of dimensions|first dimension|shape)|inconsistent numbers of samples|features, but"
    r"|out of bounds for array of dimension|too many indices|does not match length|did not match indexed"
)
# The first row that fits is used: the class's name, a pattern for its message, and the words.
_EXPLANATIONS = [
    (
        "UnboundLocalError",
        "",
        "Une variable de la fonction est lue avant d'avoir reçu une valeur.",
        "A variable of the function is read before it has been given a value.",
    ),
    (
        "NameError",
        "",
        "Un nom est inconnu de Python : il est mal écrit, ou n'a été ni défini ni importé.",
        "Python does not know one of the names: it is misspelt, or was never defined or imported.",
    ),
    (
        "IndentationError|TabError",
        "",
        "L'indentation est incohérente : les lignes d'un même bloc doivent être alignées.",
        "The indentation is inconsistent: the lines of one block must line up.",
    ),
    (
        "SyntaxError",
        "was never closed|unmatched|does not match opening",
        "Les parenthèses, crochets ou accolades ne vont pas par paires.",
        "The parentheses, brackets or braces do not pair up.",
    ),
    (
        "SyntaxError",
        "",
        "Python ne peut pas lire ce code tel qu'il est écrit.",
        "Python cannot read this code as it is.",
    ),
    (
        r"\w+",
        r"(?i)\bellipsis\b",
        "Il reste un « ... » là où il faut une valeur.",
        "A '...' is still standing where a value is needed.",
    ),
    (
        "TypeError|AttributeError",
        "NoneType",
        "Une valeur est None, ce que donne une fonction ou une méthode qui ne renvoie rien.",
        "A value is None, which is what a function or method gives when it returns nothing.",
    ),
    (
        "AttributeError",
        "^module ",
        "Ce module n'a pas de fonction de ce nom.",
        "That module has no function of that name.",
    ),
    (
        "AttributeError",
        "",
        "Un objet n'a pas l'attribut ou la méthode demandés : vérifiez l'orthographe et le type de l'objet.",
        "An object lacks the attribute or method asked for: check the spelling and the object's type.",
    ),
    (
        "ModuleNotFoundError|ImportError",
        "",
        "Un import échoue : le nom est mal écrit, ou la bibliothèque n'est pas installée.",
        "An import fails: the name is misspelt, or the library is not installed.",
    ),
    ("NotFittedError", "", "Un modèle est utilisé avant son fit.", "A model is used before it has been fitted."),
    (
        "InvalidParameterError",
        "",
        "Un argument a une valeur que la fonction appelée n'accepte pas.",
        "An argument has a value that the function called does not accept.",
    ),
    (
        "TypeError",
        r"unexpected keyword|(?:positional|required|keyword) argument|multiple values for|takes (?:no|exactly|at )",
        "Un appel ne correspond pas aux paramètres de la fonction : vérifiez leur nombre et leurs noms.",
        "A call does not fit the function's parameters: check their number and their names.",
    ),
    (
        "TypeError",
        "is not callable",
        "Ce qui précède des parenthèses n'est pas une fonction.",
        "Something that is followed by parentheses is not a function.",
    ),
    (
        "TypeError",
        "is not subscriptable",
        "Ce qui précède des crochets ne peut pas être indexé.",
        "Something that is followed by square brackets cannot be indexed.",
    ),
    (
        "TypeError",
        r"only (?:length-1|size-1|0-dimensional) arrays",
        "Un tableau est passé là où il faut un seul nombre.",
        "An array is passed where a single number is needed.",
    ),
    (
        "ValueError",
        "truth value of",
        "Un if, un and, un or, min ou max attend une seule valeur de vérité, et reçoit tout un tableau.",
        "An if, and, or, min or max needs a single truth value, and gets a whole array.",
    ),
    (
        "ValueError|TypeError",
        "values to unpack|cannot unpack",
        "Une affectation n'a pas autant de noms à gauche que de valeurs à droite.",
        "An assignment does not have as many names on its left as values on its right.",
    ),
    (
        "ValueError",
        r"Expected (?:a )?2(?:D|-dimensional)",
        "scikit-learn attend une matrice, avec une ligne par exemple.",
        "scikit-learn expects a matrix, with one row for each example.",
    ),
    (
        "ValueError|IndexError|AxisError",
        _SHAPES,
        "Les formes des tableaux ne conviennent pas à cette opération : affichez leur .shape.",
        "The arrays' shapes do not fit this operation: print their .shape.",
    ),
    (
        "IndexError",
        "out of (?:range|bounds)",
        "Un indice dépasse la fin d'une liste ou d'un tableau.",
        "An index goes past the end of a list or array.",
    ),
    ("IndexError", "", "Un indice n'est pas valide.", "An index is not valid."),
    (
        "KeyError",
        "",
        "Une clé, une colonne ou une étiquette demandée n'existe pas.",
        "A key, column or label that is asked for does not exist.",
    ),
    (
        "TypeError|UFuncTypeError|_?UFunc\\w+Error",
        "",
        "Une opération reçoit une valeur d'un type qu'elle n'accepte pas.",
        "An operation gets a value of a type that it does not accept.",
    ),
    (
        "ValueError",
        "",
        "Une fonction reçoit une valeur qu'elle n'accepte pas.",
        "A function gets a value that it does not accept.",
    ),
    ("ZeroDivisionError", "", "Il y a une division par zéro.", "There is a division by zero."),
    ("OverflowError", "", "Un nombre devient trop grand.", "A number grows too large."),
    ("RecursionError", "", "Une fonction s'appelle elle-même sans fin.", "A function calls itself without end."),
    ("MemoryError", "", "Le calcul demande trop de mémoire.", "The computation needs too much memory."),
    ("FileNotFoundError", "", "Aucun fichier ne se trouve à ce chemin.", "There is no file at that path."),
    ("AssertionError", "", "La condition d'un assert est fausse.", "The condition of an assert is false."),
    (
        "NotImplementedError",
        "",
        "Le code est encore marqué comme non écrit (NotImplementedError).",
        "The code is still marked as not written (NotImplementedError).",
    ),
    ("SystemExit", "", "Le code quitte Python avec exit.", "The code leaves Python with exit."),
    (
        "EOFError|StdinNotImplementedError",
        "",
        "Le code attend une saisie avec input, et personne ne peut répondre.",
        "The code waits for input, and nobody is there to type it.",
    ),
]


def missing_modules(text: str) -> list[str]:
    """Those that these error messages name."""
    return re.findall(r"No module named '([\w.]{1,100})'", text)


def explain(kind: str, message: str = "") -> Hint:
    """`kind` is the name of the exception's class. The text is empty for a class that is not listed."""
    for kinds, pattern, french, english in _EXPLANATIONS:
        if re.fullmatch(kinds, kind[:100]) and re.search(pattern, message[:1000]):
            return Hint(french, english)
    return Hint("")
