"""What the kit says, in French and English. The feedback page names a cause in the same words."""

from typing import NamedTuple


class Hint(NamedTuple):
    """A fixed text. Students read it even for a hidden test, so it must hold none of that test's values."""

    fr: str
    en: str = ""  # left out in a course of one language

    def in_language(self, language: object) -> str:
        french, english = self.fr, self.en or self.fr
        if language == "fr" or french == english:
            return french
        return english if language == "en" else f"{french} / {english}"

    def fill(self, **values: "Hint | str") -> "Hint":
        return Hint(
            *(
                self.in_language(language).format(**{key: say(value, language) for key, value in values.items()})
                for language in self._fields
            )
        )


Text = Hint | str


def say(text: Text, language: object) -> str:
    """In both languages, if the student's is not known."""
    return text if isinstance(text, str) else text.in_language(language)


def joined(*texts: Text) -> Hint:
    return Hint(*(" ".join(filter(None, (say(text, language) for text in texts))) for language in Hint._fields))


# The labels of a message's lines.
CALLED = Hint("Appel :", "Called:")
CHECKED = Hint("Vérifié :", "Checked:")
EXPECTED = Hint("Attendu :", "Expected:")
GOT = Hint("Obtenu :", "Got:")
FIRST_DIFFERENCE = Hint("Première différence :", "First difference:")
YOUR_LINE = Hint("Votre ligne :", "Your line:")
PRINTED = Hint("Affiché :", "Printed:")
ERROR = Hint("Python dit :", "Python says:")
NOTE = Hint("À noter :", "Note:")
HINT = Hint("Piste :", "Hint:")
ADVICE = Hint("Conseil général :", "General advice:")

# Why there is no answer to check.
UNANSWERED = Hint(
    "Cette question est sans réponse : {name} reste à écrire.",
    "This question is unanswered: {name} is still to be written.",
)
UNDEFINED = Hint(
    "{name} n'est pas défini : gardez le nom donné dans l'énoncé.",
    "{name} is not defined: keep the name that the handout gives.",
)
FILL_IT_IN = Hint(
    "Remplacez les « ... » de {name} par votre code, puis exécutez sa cellule.",
    "Replace the '...' of {name} with your code, then run its cell.",
)
RUN_ITS_CELL = Hint("Avez-vous exécuté la cellule qui le définit ?", "Have you run the cell that defines it?")
NEAR_NAME = Hint(
    "Votre notebook définit {near}, mais le test cherche {name}.",
    "Your notebook defines {near}, but the test looks for {name}.",
)
NOT_A_FUNCTION = Hint("Ce que le test appelle n'est pas une fonction.", "What the test calls is not a function.")
YOUR_FUNCTION = Hint("Votre fonction", "Your function")
NO_RETURN = Hint("{name} ne renvoie rien : il lui manque un return.", "{name} returns nothing: it needs a return.")
NO_RETURN_HERE = Hint(
    "Votre fonction ne renvoie rien pour cet appel : chaque cas doit finir par un return et sa valeur.",
    "Your function returns nothing for this call: every case must end in a return with a value.",
)
PRINTS = Hint(
    "{name} affiche quelque chose, mais ne renvoie rien : print ne remplace pas return.",
    "{name} prints something but returns nothing: print does not do the work of return.",
)
IS_NONE = Hint(
    "Cette valeur est None, ce que donne une opération qui ne renvoie rien.",
    "This value is None, which is what an operation gives when it returns nothing.",
)
RAISES = Hint("Votre code lève une erreur.", "Your code raises an error.")
READS_GLOBAL = Hint(
    "Votre fonction lit la variable globale {name}, alors que le test lui passe d'autres données en argument.",
    "Your function reads the global variable {name}, while the test passes it other data as arguments.",
)
FORBIDDEN = Hint(
    "Cette question interdit {name}, et votre réponse l'utilise : elle vaut 0.",
    "This question forbids {name}, and your answer uses it, so it scores 0.",
)

# How an answer differs from the right one.
WRONG_VALUE = Hint("Le résultat n'a pas la valeur attendue.", "The result does not have the expected value.")
WRONG_TYPE = Hint("Le résultat n'est pas du type demandé.", "The result is not of the type asked for.")
WRONG_SHAPE = Hint(
    "Le résultat n'a pas la forme ou la taille attendue.", "The result does not have the expected shape or size."
)
WRONG_ORDER = Hint("Les valeurs sont les bonnes, mais pas leur ordre.", "The values are right, but their order is not.")
WRONG_PARTS = Hint("La fonction doit renvoyer {parts}.", "The function must return {parts}.")
SWAPPED_PARTS = Hint(
    "Les résultats ne sont pas dans le bon ordre : la fonction doit renvoyer {parts}.",
    "The results are in the wrong order: the function must return {parts}.",
)
NOT_FINITE = Hint("Le résultat contient nan ou une valeur infinie.", "The result holds nan or an infinite value.")
WRONG_ITEMS = Hint("Le résultat n'a pas les éléments attendus.", "The result does not have the expected items.")
WRONG_KEYS = Hint("Le dictionnaire n'a pas les clés attendues.", "The dictionary does not have the expected keys.")
WRONG_COLUMNS = Hint("Le tableau n'a pas les colonnes attendues.", "The table does not have the expected columns.")
WRONG_LABELS = Hint(
    "Les lignes n'ont pas les étiquettes (index) attendues.", "The rows do not have the expected labels (index)."
)
WRONG_ROWS = Hint("Le nombre de lignes n'est pas le bon.", "The number of rows is wrong.")
WRONG_DTYPE = Hint("Une colonne n'est pas du type demandé.", "A column is not of the type asked for.")
NO_ATTRIBUTE = Hint(
    "Il manque un attribut ou une méthode à votre objet.", "Your object lacks an attribute or a method."
)
MODIFIES = Hint("Votre fonction modifie son argument.", "Your function changes its argument.")
NOT_FITTED = Hint("Le modèle n'est pas entraîné : appelez fit.", "The model is not fitted: call fit.")
NO_ERROR = Hint("Un appel qui doit lever une erreur ne le fait pas.", "A call that must raise an error does not.")
NOT_AN_OPTION = Hint("La réponse n'est pas l'un des choix acceptés.", "The answer is not one of the accepted choices.")
NO_PLOT = Hint("Votre réponse ne contient aucun graphique.", "Your answer holds no plot.")
PLOT_KIND = Hint("Le graphique n'est pas du type demandé.", "The plot is not of the kind asked for.")
PLOT_DATA = Hint("Le graphique ne montre pas les données attendues.", "The plot does not show the expected data.")
PLOT_TEXTS = {
    "title": Hint("Le titre du graphique manque ou diffère.", "The plot's title is missing or differs."),
    "xlabel": Hint("Le titre de l'axe des x manque ou diffère.", "The label of the x axis is missing or differs."),
    "ylabel": Hint("Le titre de l'axe des y manque ou diffère.", "The label of the y axis is missing or differs."),
    "legend": Hint("La légende manque ou diffère.", "The legend is missing or differs."),
}
INSTEAD_OF = Hint("{got}, et non {expected}", "{got} instead of {expected}")
SERIES_COUNT = Hint("{got} tracé(s) au lieu de {expected}", "{got} series instead of {expected}")
MISSING = Hint("il manque {item}", "{item} is missing")
EXTRA = Hint("{item} est en trop", "{item} should not be there")
NUMBERS = Hint("des nombres", "numbers")
A_NUMBER = Hint("un seul nombre", "a single number")
SHAPE = Hint("la forme {shape}", "shape {shape}")
TEXT = Hint("du texte", "text")
DATES = Hint("des dates", "dates")
NOTHING = Hint("rien", "nothing")

# What only a check in Jupyter can know.
PASSED = Hint("{question} : les tests publics réussissent.", "{question}: the public tests pass.")
MORE_HIDDEN = Hint("Des tests cachés iront plus loin.", "Hidden tests will go further.")
FORM_ONLY = Hint(
    "Seule la forme de {names} est vérifiée ici : un test caché dira si la réponse est juste.",
    "Only the form of {names} is checked here: a hidden test will tell whether the answer is right.",
)
FAILED = Hint("{question} : {problem}", "{question}: {problem}")
SYNTAX_ERROR = Hint(
    "La cellule qui définit {name} a une erreur de syntaxe : Python n'en a rien exécuté.",
    "The cell that defines {name} has a syntax error, so Python ran none of it.",
)
CELL_FAILED = Hint(
    "La cellule qui définit {name} s'est arrêtée sur une erreur.", "The cell that defines {name} stopped on an error."
)
CELL_NOT_RUN = Hint(
    "Le nom {name} vient d'une cellule fournie qui n'a pas été exécutée jusqu'au bout : exécutez les cellules du haut.",
    "{name} comes from a provided cell that has not been run to its end: run the cells above.",
)
EARLIER_QUESTION = Hint(
    "Votre réponse utilise {name}, dont la vérification ({question}) échoue : commencez par là.",
    "Your answer uses {name}, whose own check ({question}) fails: start there.",
)
INTERRUPTED = Hint(
    "La vérification a été interrompue. Si elle ne finissait pas, cherchez une boucle sans fin.",
    "The check was interrupted. If it was not ending, look for an endless loop.",
)
EXITED = Hint("Votre code quitte Python avec exit.", "Your code leaves Python with exit.")
NO_TESTS = Hint(
    "Les tests sont introuvables : laissez le notebook, sous son nom, dans le dossier où vous l'avez reçu.",
    "The tests cannot be found: keep the notebook, under its name, in the folder that it came in.",
)
NO_SUCH_QUESTION = Hint(
    "Aucun test ne porte ce nom. Les questions sont : {names}.", "No test has this name. The questions are: {names}."
)
TEST_FAILED = Hint("Votre réponse ne réussit pas ce test.", "Your answer does not pass this test.")
UNUSABLE = Hint("Le test n'a pas pu se servir de votre réponse.", "The test could not use your answer.")
ALSO_PRINTS = Hint(
    "Le résultat est le bon, mais votre code affiche quelque chose en plus : retirez le print de trop.",
    "The result is right, but your code prints something more: remove the extra print.",
)
NUMPY_NUMBER = Hint(
    "La valeur est la bonne, mais c'est un nombre NumPy : convertissez-la avec float, int ou bool.",
    "The value is right, but it is a NumPy number: convert it with float, int or bool.",
)
PYTHON_NUMBER = Hint(
    "La valeur est la bonne, mais le test attend un nombre NumPy : calculez-la avec NumPy ou pandas.",
    "The value is right, but the test expects a NumPy number: work it out with NumPy or pandas.",
)
WAITING = Hint(
    "Cette cellule attend vos réponses aux questions précédentes.",
    "This cell is waiting for your answers to the questions above.",
)
CANNOT_RUN_YET = Hint(
    "Cette cellule fournie a besoin des cellules précédentes : exécutez-les, et réussissez leurs vérifications.",
    "This provided cell needs the cells above it: run them, and pass their checks.",
)
