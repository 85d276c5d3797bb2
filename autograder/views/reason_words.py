"""The sentences of diagnoses and second chances."""

from autograder.kit import words
from autograder.kit.words import Hint
from autograder.model import diagnosis, second_chance

# For a diagnosis that has no name to put in.
CAUSES: dict[diagnosis.Kind, Hint] = {
    "unanswered": Hint("Cette question est sans réponse.", "This question is unanswered."),
    "undefined": Hint(
        "Un nom que l'énoncé demande n'est pas défini.", "A name that the handout asks for is not defined."
    ),
    "syntax error": Hint(
        "Votre réponse a une erreur de syntaxe : Python n'a pas pu l'exécuter.",
        "Your answer has a syntax error, so Python could not run it.",
    ),
    "no return": Hint(
        "Le test n'a rien obtenu là où il attendait un résultat.", "The test got nothing where it expected a result."
    ),
    "prints": Hint(
        "Votre code affiche le résultat au lieu de le renvoyer : print ne remplace pas return.",
        "Your code prints the result instead of returning it: print does not do the work of return.",
    ),
    "raised": words.RAISES,
    "missing library": Hint(
        "Votre réponse a besoin du module {library}, qui n'est pas installé pour la correction.",
        "Your answer needs the module {library}, which is not installed for grading.",
    ),
    "stopped": Hint("Votre code a dû être arrêté.", "Your code had to be stopped."),
    "earlier cell": Hint(
        "Votre réponse a besoin d'une autre cellule, qui échoue : commencez par là.",
        "Your answer needs another cell, which fails: start there.",
    ),
    "earlier question": Hint(
        "Cette question repose sur votre réponse à « {question} », qui a perdu des points : commencez par là.",
        'This question rests on your answer to "{question}", which lost points: start there.',
    ),
    "wrong shape": words.WRONG_SHAPE,
    "wrong order": words.WRONG_ORDER,
    "wrong value": words.WRONG_VALUE,
    "unknown": Hint("Votre réponse ne réussit pas tous les tests.", "Your answer does not pass every test."),
}
NAMED_CAUSES: dict[diagnosis.Kind, Hint] = {
    "unanswered": words.UNANSWERED,
    "text cell": Hint(
        "{name} est dans une cellule de texte, que Python n'exécute pas.",
        "{name} is in a text cell, which Python does not run.",
    ),
    "misplaced": Hint(
        "Quand le notebook est exécuté de haut en bas, la vérification ne voit pas votre {name}.",
        "When the notebook is run from top to bottom, the check does not see your {name}.",
    ),
    "undefined": words.UNDEFINED,
    "near name": words.NEAR_NAME,
    "no return": words.NO_RETURN,
    "prints": words.PRINTS,
    "forbidden": words.FORBIDDEN,
}
ERROR_IN_A_TEST = Hint("Un test de votre réponse se termine par une erreur.", "A test of your answer ends in an error.")
STILL_FAILS = Hint(
    "Cette réponse perd des points même en partant de la bonne réponse à « {question} ».",
    'This answer loses points even when it starts from the right answer to "{question}".',
)
HIDDEN_ONLY = Hint(
    "Les tests publics réussissent : c'est un test caché qui échoue.",
    "The public tests pass: it is a hidden test that fails.",
)
WHERE = Hint("Cellule {cell}, ligne {line}.", "Cell {cell}, line {line}.")
ERROR_KIND = Hint("Type d'erreur :", "Kind of error:")
_TOO_LONG = Hint(
    "Il a dépassé la limite de temps : cherchez une boucle sans fin ou un calcul trop lent.",
    "It ran past the time limit: look for an endless loop or a computation that is too slow.",
)
STOPS = {
    "time": _TOO_LONG,
    "total time": Hint(
        "Le notebook dans son ensemble a dépassé la limite de temps.",
        "The notebook as a whole ran past the time limit.",
    ),
    "memory": Hint("Il a dépassé la limite de mémoire.", "It went past the memory limit."),
    "disk": Hint("Il a écrit trop de données sur le disque.", "It wrote too much to the disk."),
    "output": Hint("Il a affiché trop de texte.", "It printed too much."),
    "processes": Hint("Il a lancé trop de processus.", "It started too many processes."),
    "crash": Hint("Il a fait planter Python.", "It made Python crash."),
    "exit": Hint("Il a quitté Python.", "It made Python exit."),
}

# What the student is told, and the note for staff.
CHANCES: dict[second_chance.Kind, tuple[Hint, str]] = {
    "failing line": (
        Hint(
            "Cette ligne échoue à la correction. Nous l'avons laissée de côté pour exécuter le reste de sa cellule.",
            "This line fails during grading. We left it out, so that the rest of its cell could run.",
        ),
        "left out a failing line",
    ),
    "not code": (
        Hint(
            "Python ne peut pas lire ce passage. Nous l'avons laissé de côté pour exécuter le reste de sa cellule.",
            "Python cannot read this passage. We left it out, so that the rest of its cell could run.",
        ),
        "left out text that is not code",
    ),
    "path": (
        Hint(
            "Ce chemin n'existe pas à la correction. Nous avons lu à sa place le fichier fourni, {name}.",
            "This path does not exist during grading. We read the assignment's own {name} instead.",
        ),
        "read {name} in place of the student's path",
    ),
    "changed folder": (
        Hint(
            "Nous avons laissé de côté ce changement de dossier : la correction se fait à côté des fichiers fournis.",
            "We left out this change of folder: your notebook is graded beside the assignment's files.",
        ),
        "left out a change of folder",
    ),
    "leftover stub": (
        Hint(
            "Ce code à compléter, resté sous votre réponse, la remplaçait. Nous l'avons laissé de côté.",
            "This placeholder was left below your answer, and replaced it. We left it out.",
        ),
        "left out a stub below the answer",
    ),
    "late import": (
        Hint(
            "Cet import vient après le code qui en a besoin. Nous l'avons exécuté plus tôt.",
            "This import comes after the code that needs it. We ran it earlier.",
        ),
        "ran an import earlier",
    ),
    "late definition": (
        Hint(
            "{name} est défini après le code qui en a besoin. Nous l'avons défini plus tôt.",
            "{name} is defined after the code that needs it. We defined it earlier.",
        ),
        "defined {name} earlier",
    ),
    "late answer": (
        Hint(
            "Votre réponse ({name}) est sous sa vérification. Nous l'avons exécutée avant.",
            "Your answer ({name}) is below its check. We ran it before the check.",
        ),
        "ran {name} before its check",
    ),
    "text cell": (
        Hint(
            "{name} est dans une cellule de texte, à lire comme du code.",
            "{name} is in a text cell, which is to be read as code.",
        ),
        "run the text cell that holds {name}",
    ),
    "near name": (
        Hint(
            "Cette réponse porte un autre nom que celui demandé, et est à lire comme {name}.",
            "This answer has another name than the one asked for, and is to be read as {name}.",
        ),
        "take `{code}` for {name}",
    ),
    "carried forward": (
        Hint(
            "Une erreur ne coûte qu'une fois : la suite a été corrigée à partir de la bonne réponse à {questions}.",
            "A mistake costs only once: what follows was graded starting from the right answer to {questions}.",
        ),
        "carried forward the mistake in {questions}",
    ),
    "lenient doctest": (
        Hint(
            "La valeur est la bonne : nous avons ignoré son affichage (nombre NumPy, ou print en trop).",
            "The value is right, so we overlooked how it is shown (a NumPy number, or an extra print).",
        ),
        "overlooked a NumPy scalar or an extra print",
    ),
    "harmless warning": (
        Hint(
            "Le test réussit malgré un avertissement, que nous n'avons pas compté.",
            "The test passes in spite of a warning, which we overlooked.",
        ),
        "overlooked a warning",
    ),
}
RAISES_SCORE_OF = Hint("Questions concernées : {questions}.", "Questions concerned: {questions}.")
QUOTED = Hint("« {question} »", '"{question}"')
RUN_IT_ALL = Hint(
    "Avant de remettre un notebook, redémarrez le noyau et exécutez toutes les cellules.",
    "Before you hand in a notebook, restart the kernel and run all the cells.",
)
