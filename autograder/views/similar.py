"""OUT/staff/similar.csv, and the words for what two submissions share."""

from autograder.common.sheets import as_text, to_csv
from autograder.similarity.findings import Evidence, Findings, Kind

_KINDS: dict[Kind, tuple[str, str]] = {
    "code": ("le même code", "the same code"),
    "names": ("les mêmes noms de variables", "the same variable names"),
    "comment": ("le même commentaire", "the same comment"),
    "text": ("les mêmes phrases", "the same wording"),
    "misspelling": ("la même faute d'orthographe", "the same misspelling"),
    "wrong result": ("le même résultat faux", "the same wrong result"),
    "output": ("la même sortie enregistrée", "the same saved output"),
    "cell id": ("le même identifiant aléatoire d'une cellule ajoutée", "the same random id on an added cell"),
    "run time": ("les traces d'une même exécution", "traces of the very same run"),
}
_MOST_LISTED = 8


def kind_name(kind: Kind, language: str) -> str:
    return _KINDS[kind][language != "fr"]


def rarity(evidence: Evidence, compared: int, language: str) -> str:
    if evidence.shared_by <= 2:
        french, english = "Aucun autre des {compared} travaux ne l'a.", "No other of the {compared} submissions has it."
    else:
        french, english = "{count} des {compared} travaux l'ont.", "{count} of the {compared} submissions have it."
    return (french if language == "fr" else english).format(count=evidence.shared_by, compared=compared)


def table(findings: Findings) -> bytes:
    groups = {id(pair): number for number, group in enumerate(findings.groups, 1) for pair in group}
    rows: list[tuple[object, ...]] = [
        ("file_a", "file_b", "score", "stands_out", "group", "student_a", "student_b", "questions", "evidence")
    ]
    for pair in findings.pairs:
        questions = dict.fromkeys(each.question for each in pair.evidence if each.question)
        evidence = (
            f"{each.question or 'outside the questions'}: {kind_name(each.kind, 'en')} "
            f"({each.shared_by} of {findings.compared})"
            for each in pair.evidence[:_MOST_LISTED]
        )
        rows.append(
            (
                *map(as_text, (pair.a.file, pair.b.file)),
                *(pair.score, "yes" if pair.stands_out else "no", groups.get(id(pair), "")),
                *map(as_text, (pair.a.who, pair.b.who, " ".join(questions), " | ".join(evidence))),
            )
        )
    return to_csv(rows)
