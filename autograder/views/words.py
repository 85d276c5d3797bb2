"""What students and staff are told, in French and English."""

from autograder.model.assignment import Question
from autograder.model.result import Stop, Verdict

_WORDS = {
    "time": ("Limite de temps", "Time limit"),
    "total time": ("Limite de temps totale", "Total time limit"),
    "memory": ("Limite de mémoire", "Memory limit"),
    "disk": ("Limite d'espace disque", "Disk limit"),
    "output": ("Limite d'affichage", "Output limit"),
    "processes": ("Limite de processus", "Process limit"),
    "crash": ("Plantage de Python", "Python crashed"),
    "exit": ("Sortie de Python", "Python exited"),
    "in cell": ("à la cellule {cell}, ligne {line}", "in cell {cell}, line {line}"),
    "in question": ("à la question {question}", "in question {question}"),
    "feedback": ("Rétroaction", "Feedback"),
    "total": ("Total", "Total"),
    "question": ("Question", "Question"),
    "points": ("Points", "Points"),
    "remarks": ("Remarques", "Remarks"),
    "unmarked": ("Pas encore corrigée", "Not marked yet"),
    "partial total": (
        "Ce total ne compte pas encore les questions à corriger.",
        "This total does not yet count the unmarked questions.",
    ),
    "late": ("Pénalité de retard", "Late penalty"),
    "adjusted": ("Note ajustée par l'équipe d'enseignement.", "Score adjusted by the teaching staff."),
    "comment": ("Commentaire", "Comment"),
    "passed": ("Tests réussis : {passed} sur {count}.", "Tests passed: {passed} of {count}."),
    "public test": ("Ce test public échoue :", "This public test fails:"),
    "errors": ("Erreurs dans votre notebook", "Errors in your notebook"),
    "counting": (
        "Les cellules sont comptées depuis le haut, texte compris.",
        "Cells are counted from the top, text cells included.",
    ),
    "stopped": (
        "Cette instruction a été arrêtée, et le reste a été corrigé.",
        "This statement was stopped, and the rest was graded.",
    ),
    "failure": (
        "La correction a échoué de notre côté. Ce n'est pas un zéro : votre travail sera corrigé de nouveau.",
        "Grading failed on our side. This is not a zero: your work will be graded again.",
    ),
    "Unreadable": (
        "Votre fichier est vide, incomplet ou n'est pas un notebook. Écrivez à l'équipe d'enseignement.",
        "Your file is empty, cut short or not a notebook. Please contact the teaching staff.",
    ),
    "No notebook": ("Votre remise ne contient aucun notebook.", "Your submission holds no notebook."),
    "Several notebooks": (
        "Votre remise contient plusieurs notebooks : dites à l'équipe d'enseignement lequel corriger.",
        "Your submission holds several notebooks: tell the teaching staff which one to grade.",
    ),
    "Several attempts": (
        "L'équipe d'enseignement doit choisir laquelle de vos remises corriger.",
        "The teaching staff must choose which of your attempts to grade.",
    ),
    "Another assignment": (
        "Ce notebook est celui d'un autre travail.",
        "This notebook belongs to another assignment.",
    ),
    "Refused": (
        "Votre archive est trop volumineuse ou contient des chemins interdits. Remettez le notebook seul.",
        "Your archive is too large or holds forbidden paths. Hand in the notebook by itself.",
    ),
}


def say(key: str, language: str, **values: object) -> str:
    """In both languages, if the student's is not known."""
    french, english = (text.format(**values) for text in _WORDS[key])
    return {"fr": french, "en": english}.get(language, french if french == english else f"{french} / {english}")


def stop_in_full(stop: Stop, language: str) -> str:
    if language not in ("fr", "en"):
        return f"{stop_in_full(stop, 'fr')} / {stop_in_full(stop, 'en')}"
    place = "in question" if stop.question else "in cell" if stop.cell else ""
    return f"{say(stop.cause, language)} {say(place, language, **vars(stop)) if place else ''}".strip()


def likely_mistake(question: Question, verdicts: list[Verdict], language: str) -> str:
    """The first failed case's hint: later cases mostly fail for the same reason, and diagnose it less well.

    A hidden case's failure_message is left out, since instructors put expected values in those.
    """
    for case, verdict in zip(question.cases, verdicts, strict=True):
        hint = verdict.hint.get(language) or " / ".join(verdict.hint.values())
        if not verdict.passed and (text := hint or ("" if case.hidden else case.failure_message)):
            return text
    return ""
