"""The "need a look" list in words, French and English: each concern's cause, and what to do about it."""

from collections.abc import Mapping

from autograder.gradebook import arithmetic
from autograder.gradebook.concerns import Concern, Kind
from autograder.gradebook.grades import Row
from autograder.model.result import Result
from autograder.views import reasons
from autograder.views.words import status_text

_AGAIN = ("Relancez `autograder grade`.", "Run `autograder grade` again.")
_READ = ("Lisez la réponse, et changez la note s'il y a lieu.", "Read the answer, and override its score if need be.")
_WORDS: dict[Kind, tuple[tuple[str, str], tuple[str, str]]] = {
    "not graded": (("La correction a été interrompue.", "Grading was interrupted."), _AGAIN),
    "failure": (("Le correcteur a échoué : {detail}", "The grader failed: {detail}"), _AGAIN),
    "held": (
        (
            "Le correcteur ne peut pas trancher {questions} ({detail}).",
            "The grader cannot settle {questions} ({detail}).",
        ),
        (
            "Lisez la réponse : acceptez pour donner les points, refusez pour les retenir, ou entrez une note.",
            "Read the answer: accept to give the points, refuse to withhold them, or enter a mark.",
        ),
    ),
    "contradicted": (
        (
            "{questions} réussit dans le processus de l'étudiant, mais échoue à la contre-vérification.",
            "{questions} passes in the student's process, but fails when checked outside it.",
        ),
        (
            "Lisez le code : acceptez pour garder les points, ou refusez pour mettre zéro à la question.",
            "Read the code: accept to keep the points, or refuse to give the question zero.",
        ),
    ),
    "new maximum": (
        (
            "{questions} a reçu {detail}, puis son maximum a changé.",
            "{questions} was marked {detail}, and then its maximum changed.",
        ),
        (
            "Acceptez pour mettre la note à l'échelle, refusez pour garder ses points, ou corrigez de nouveau.",
            "Accept to scale the mark, refuse to keep its points, or mark it again.",
        ),
    ),
    "missing library": (
        (
            "`import {detail}` a échoué, et {questions} a perdu des points.",
            "`import {detail}` failed, and {questions} lost points.",
        ),
        (
            "Si cette bibliothèque est permise, ajoutez-la au zip ou passez --python, puis corrigez de nouveau.",
            "If that library is allowed, add it to the zip or pass --python, and grade again.",
        ),
    ),
    "late without time": (
        (
            "La plateforme signale un retard, sans donner l'heure.",
            "The LMS says that this was late, but not when it came.",
        ),
        (
            "Donnez l'heure sous [submitted] dans deadline.toml, ou écartez ceci pour ne rien déduire.",
            "Give the time under [submitted] in deadline.toml, or dismiss this to deduct nothing.",
        ),
    ),
    "proposal": (
        (
            "Une réparation ferait gagner des points à {questions} : {detail}",
            "A repair would raise {questions}: {detail}.",
        ),
        ("Acceptez-la ou refusez-la.", "Accept it or refuse it."),
    ),
    "no work": (
        ("Rien n'a pu être corrigé ({detail}).", "Nothing could be graded ({detail})."),
        ("Demandez le bon fichier, ou entrez les notes.", "Ask for the right file, or enter the marks."),
    ),
    "zero": (
        ("Un travail a été remis, mais les tests lui donnent zéro.", "Work was handed in, but the tests give it zero."),
        (
            "Vérifiez que c'est le bon fichier, et qu'il s'exécute.",
            "Check that it is the right file, and that it runs.",
        ),
    ),
    "changed answer": (
        (
            "La réponse à {questions} a changé après sa correction.",
            "The answer to {questions} changed after it was marked.",
        ),
        (
            "Corrigez-la de nouveau, ou écartez ceci pour garder la note.",
            "Mark it again, or dismiss this to keep the mark.",
        ),
    ),
    "outdated override": (
        (
            "La note de {questions} a été remplacée, mais les tests donnent maintenant {detail}.",
            "{questions} was overridden, but its tests now give {detail}.",
        ),
        ("Changez cette note, ou écartez ceci pour la garder.", "Change the override, or dismiss this to keep it."),
    ),
    "removed question": (
        (
            "{questions} a une note, mais n'est plus dans le zip.",
            "{questions} has a mark, but is no longer in the zip.",
        ),
        ("Si elle a été renommée, notez-la sous son nouveau nom.", "If it was renamed, mark it under its new name."),
    ),
    "later attempt": (
        ("Une remise plus récente ne compte pas ({detail}).", "A later hand-in does not count ({detail})."),
        ("Choisissez une autre remise s'il y a lieu.", "Choose another attempt if need be."),
    ),
    "draft": (
        ("C'est un brouillon, qui n'a jamais été remis.", "This is a draft that was never submitted."),
        ("Écartez ceci pour qu'il compte comme une remise.", "Dismiss this to count it as submitted."),
    ),
    "saved pass": (
        (
            "Le notebook montre que {questions} a réussi, mais un test public échoue ici.",
            "The notebook shows {questions} as passed, but a public test fails here.",
        ),
        (
            "Cherchez une cellule effacée ou exécutée dans le désordre, ou un fichier manquant.",
            "Look for a cell that was deleted or run out of order, or for a missing file.",
        ),
    ),
    "stopped": (
        (
            "L'exécution a été arrêtée ({detail}), et {questions} a perdu des points.",
            "{detail}, and {questions} lost points.",
        ),
        (
            "Si le code est juste mais lourd, augmentez la limite et corrigez de nouveau.",
            "If the code is right but heavy, raise the limit and grade again.",
        ),
    ),
    "forbidden": (
        (
            "{questions} a perdu ses points pour avoir utilisé `{detail}`, qui y est interdit.",
            "{questions} lost its points for using `{detail}`, which it forbids.",
        ),
        _READ,
    ),
    "public only": (
        (
            "{questions} réussit tous les tests publics, et aucun test caché.",
            "Every public test passes, and no hidden one, on {questions}.",
        ),
        _READ,
    ),
}
_REVIEW_RUBRIC = ("Vérifiez la grille, puis écartez ceci.", "Check the rubric, then dismiss this.")
_SEVERAL_NOTEBOOKS = (
    "Demandez lequel corriger. S'ils sont de plusieurs personnes, donnez leur dossier à `autograder grade`.",
    "Ask which one to grade. If they are different students', give `autograder grade` the folder that holds them.",
)
_HOLDS = {
    "disagreement": ("ses deux façons d'exécuter le test se contredisent", "its two ways of running the test disagree"),
    "judge limit": ("il n'a pas pu vérifier cette réponse", "it could not check this answer"),
    "sandbox limit": ("le bac à sable a refusé une opération", "the sandbox refused an operation"),
}


def describe(
    concern: Concern, row: Row, language: str = "en", titles: Mapping[str, str] | None = None
) -> tuple[str, str]:
    """The cause, and the action. A question goes by its name, unless `titles` has another."""
    cause, action = _WORDS[concern.kind]
    if concern.kind == "new maximum" and not concern.is_choice:
        action = _REVIEW_RUBRIC
    if concern.status and concern.status.kind == "several notebooks":
        action = _SEVERAL_NOTEBOOKS
    questions, is_english = ", ".join((titles or {}).get(name, name) for name in concern.questions), language != "fr"
    return cause[is_english].format(questions=questions, detail=_detail(concern, row, language)), action[is_english]


def _detail(concern: Concern, row: Row, language: str) -> str:
    result = row.entry.result or Result()
    if concern.status:
        return status_text(concern.status, language)
    if concern.kind == "held":
        hold = next(each for each in result.holds if each.question in concern.questions)
        return "; ".join(filter(None, (_HOLDS[hold.kind][language != "fr"], hold.detail)))
    if concern.kind == "proposal":
        proposal = next(each for each in result.proposals if arithmetic.proposal_key(each) == concern.key)
        return reasons.second_chance(proposal, "fr", {}).cause if language == "fr" else reasons.staff_note(proposal)
    return concern.detail
