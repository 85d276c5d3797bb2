"""What students are told, in French and English."""

from collections.abc import Mapping

from autograder.model.assignment import Assignment, Question
from autograder.model.result import Verdict
from autograder.model.status import STOP_LABELS, Status

_FRENCH_STATUSES = {
    "time": "Limite de temps",
    "total time": "Limite de temps totale",
    "memory": "Limite de mémoire",
    "disk": "Limite d'espace disque",
    "output": "Limite d'affichage",
    "processes": "Limite de processus",
    "crash": "Plantage de Python",
    "exit": "Sortie de Python",
    "no submission": "Aucune remise",
    "unreadable": "Illisible",
    "no notebook": "Aucun notebook",
    "several notebooks": "Plusieurs notebooks",
    "several attempts": "Plusieurs remises",
    "another assignment": "Autre travail",
    "refused": "Refusé",
    "not graded": "Pas encore corrigé",
    "failure": "Échec du correcteur",
    "held": "En attente d'une décision",
    "contradicted": "Réussite à vérifier",
    "missing library": "Bibliothèque manquante",
    "new maximum": "Noté sur un autre maximum",
}
_WORDS = {
    **{cause: (_FRENCH_STATUSES[cause], english) for cause, english in STOP_LABELS.items()},
    "feedback": ("Rétroaction", "Feedback"),
    "question": ("Question", "Question"),
    "points": ("Points", "Points"),
    "remarks": ("Remarques", "Remarks"),
    "unmarked": ("Pas encore corrigée", "Not marked yet"),
    "partial total": (
        "Ce total ne compte pas encore les questions à corriger.",
        "This total does not yet count the unmarked questions.",
    ),
    "no total": (
        "Votre total sera connu quand une personne aura lu les réponses en attente.",
        "Your total will be known once a person has read the answers that are waiting.",
    ),
    "held": (
        "Une personne de l'équipe d'enseignement lira cette réponse et décidera de ses points.",
        "A member of the teaching staff will read this answer and decide its points.",
    ),
    "to confirm": (
        "L'équipe d'enseignement doit confirmer ces points.",
        "The teaching staff will confirm these points.",
    ),
    "decision": ("Points décidés par l'équipe d'enseignement.", "Points decided by the teaching staff."),
    "override": ("Note ajustée par l'équipe d'enseignement.", "Score adjusted by the teaching staff."),
    "adjustment": ("Ajustement", "Adjustment"),
    "drop": (
        "Question retirée : elle ne compte ni dans votre total ni dans le maximum.",
        "This question was dropped: it counts neither in your total nor in the maximum.",
    ),
    "full_marks": (
        "Tout le monde reçoit tous les points à cette question.",
        "Everyone gets full marks on this question.",
    ),
    "bonus": (
        "Question bonus : elle compte dans votre total, mais pas dans le maximum.",
        "This is a bonus question: it counts in your total, but not in the maximum.",
    ),
    "grade": ("Note au relevé", "Recorded grade"),
    "threshold": (
        "Ce travail est réussi à partir de {percent} % des points : il vaut alors la note entière, et zéro sinon.",
        "This assignment is passed with {percent}% of the points: it then earns the whole grade, and otherwise zero.",
    ),
    "attempt": ("Remise corrigée : {number} sur {count}.", "Attempt graded: {number} of {count}."),
    "draft": ("Ce travail est un brouillon : il n'a pas été remis.", "This work is a draft: it was not submitted."),
    "late": ("Pénalité de retard", "Late penalty"),
    "dates": ("Remis le {submitted}, pour le {due}.", "Handed in on {submitted}; due on {due}."),
    "comment": ("Commentaire", "Comment"),
    "remark": ("Commentaire général", "Overall comment"),
    "passed": ("Tests réussis : {passed} sur {count}.", "Tests passed: {passed} of {count}."),
    "public test": ("Ce test public échoue", "This public test fails"),
    "chances": ("Secondes chances", "Second chances"),
    "errors": ("Erreurs dans votre notebook", "Errors in your notebook"),
    "before the questions": ("Avant les questions", "Before the questions"),
    "after": ("Après « {title} »", "After “{title}”"),
    "line of cell": ("ligne {line} de la cellule qui commence par", "line {line} of the cell that begins"),
    "line": ("ligne {line}", "line {line}"),
    "more errors": ("Autres erreurs, non affichées : {count}.", "More errors, not shown: {count}."),
    "stopped": (
        "Cette instruction a été arrêtée, et le reste a été corrigé.",
        "This statement was stopped, and the rest was graded.",
    ),
    "failure": (
        "La correction a échoué de notre côté. Ce n'est pas un zéro : votre travail sera corrigé de nouveau.",
        "Grading failed on our side. This is not a zero: your work will be graded again.",
    ),
    "not graded": ("Votre travail n'a pas encore été corrigé.", "Your work has not been graded yet."),
    "no submission": ("Nous n'avons reçu aucune remise.", "We received no submission."),
    "unreadable": (
        "Votre fichier est vide, incomplet ou n'est pas un notebook. Écrivez à l'équipe d'enseignement.",
        "Your file is empty, cut short or not a notebook. Please contact the teaching staff.",
    ),
    "no notebook": ("Votre remise ne contient aucun notebook.", "Your submission holds no notebook."),
    "several notebooks": (
        "Votre remise contient plusieurs notebooks : dites à l'équipe d'enseignement lequel corriger.",
        "Your submission holds several notebooks: tell the teaching staff which one to grade.",
    ),
    "several attempts": (
        "L'équipe d'enseignement doit choisir laquelle de vos remises corriger.",
        "The teaching staff must choose which of your attempts to grade.",
    ),
    "another assignment": (
        "Ce notebook est celui d'un autre travail.",
        "This notebook belongs to another assignment.",
    ),
    "refused": (
        "Votre archive est trop volumineuse ou contient des chemins interdits. Remettez le notebook seul.",
        "Your archive is too large or holds forbidden paths. Hand in the notebook by itself.",
    ),
    "practice note": (
        "Rapport d'essai automatique, sans note : voir le fichier joint.",
        "Automatic practice report, with no grade: see the attached file.",
    ),
    "feedback note": ("Votre rétroaction est dans le fichier joint.", "Your feedback is in the attached file."),
    "practice": ("Rapport d'essai", "Practice report"),
    "no grade": (
        "Ce rapport n'est pas une note. Vous pouvez remettre votre travail de nouveau avant l'échéance.",
        "This report is not a grade. You can hand in your work again before the deadline.",
    ),
    "version": ("Il porte sur la version du {moment}.", "It is about the version of {moment}."),
    "clean": ("Votre notebook s'est exécuté sans erreur.", "Your notebook ran without an error."),
    "not clean": ("Votre notebook a rencontré des erreurs.", "Your notebook met errors when it ran."),
    "public tests": ("Tests publics réussis", "Public tests passed"),
    "hidden tests": ("Tests cachés réussis", "Hidden tests passed"),
    "others": (
        "La note dépendra aussi de tests que ce rapport ne montre pas.",
        "The grade will also depend on tests that this report does not show.",
    ),
    "expected": ("Attendu", "Expected"),
    "got": ("Obtenu", "Got"),
}


def say(key: str, language: str, **values: object) -> str:
    french, english = (text.format(**values) for text in _WORDS[key])
    return in_language({"fr": french, "en": english}, language)


def in_language(texts: Mapping[str, str], language: str) -> str:
    """All of them, if the reader's language is not known or not among them."""
    return texts.get(language) or " / ".join(dict.fromkeys(filter(None, texts.values())))


def status_text(status: Status, language: str) -> str:
    """For staff. Its detail stays in English."""
    if language != "fr":
        return str(status)
    return " : ".join(filter(None, (_FRENCH_STATUSES[status.kind], status.detail)))


def titles(assignment: Assignment, language: str) -> dict[str, str]:
    """The handout's number and title of each question that has them, by name."""
    entries = assignment.manifest.questions if assignment.manifest else []
    return {entry.name: in_language(entry.title, language) for entry in entries if entry.title}


def likely_mistake(question: Question, verdicts: list[Verdict], language: str) -> str:
    """The first failed case's hint: later cases mostly fail for the same reason, and diagnose it less well.

    A hidden case's failure_message is left out, since instructors put expected values in those.
    """
    for case, verdict in zip(question.cases, verdicts, strict=True):
        hint = in_language(verdict.hint, language)
        if not verdict.passed and (text := hint or ("" if case.hidden else case.failure_message)):
            return text
    return ""
