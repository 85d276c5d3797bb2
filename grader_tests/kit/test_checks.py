"""A French doctest handout in a real kernel: what a student reads."""

import shutil

import nbformat
import pytest

from jupyter import kernel_in

RIGHT = "def double(n):\n    return 2 * n"


@pytest.fixture(scope="module")
def handout(built, tmp_path_factory):
    folder = shutil.copytree(built("kit") / "student", tmp_path_factory.mktemp("handout") / "mine")
    cells = [cell.source for cell in nbformat.read(folder / "course.ipynb", 4).cells if cell.cell_type == "code"]
    return folder, cells


@pytest.fixture(scope="module")
def running(handout):
    with kernel_in(handout[0]) as kernel:
        yield kernel


@pytest.fixture
def kernel(running, handout):
    assert running.run("%reset -f") + "".join(map(running.run, handout[1][:2])) == ""
    return running


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (RIGHT, "✅ double : les tests publics réussissent. Des tests cachés iront plus loin."),
        (
            "def double(n):\n    return np.float64(n)",
            "❌ double : Le résultat n'a pas la valeur attendue.\nAppel : double(2.0)\nAttendu : 4.0\nObtenu : 2.0\nConseil général : Multipliez par deux.",
        ),
        ("def double(n):\n    return np.float64(2 * n)", "c'est un nombre NumPy"),
        ("def double(n):\n    print('ici')\n    return 2 * n", "retirez le print de trop"),
        ("def double(n):\n    print(2 * n)", "❌ double : double affiche quelque chose, mais ne renvoie rien"),
        ("def double(n):\n    2 * n", "il lui manque un return"),
        ("def double(n):\n    ...", "sans réponse"),
        ("def doubler(n):\n    return 2 * n", "définit doubler, mais le test cherche double"),
        ("def double(n):\n    return 2 * (n", "erreur de syntaxe"),
        (
            "def double(n):\n    return 2 * m",
            "ni défini ni importé.\nVotre ligne : return 2 * m\nPython dit : NameError: name 'm' is not defined\nAppel : double(2.0)",
        ),
    ],
)
def test_a_doctest_says_why_it_fails(kernel, answer, message):
    kernel.run(answer)
    shown = kernel.run('grader.check("double")')
    assert message in shown
    assert "Multipliez" not in shown or "Python dit" not in shown
    assert not any(noise in shown for noise in ("np.float64(2.0)", "Traceback", "Trying", "Test case"))


def test_an_interrupt_names_the_line(kernel, handout):
    kernel.run("def double(n):\n    while True: open('started', 'w').close()")
    shown = kernel.interrupted('grader.check("double")', handout[0] / "started")
    assert shown.startswith("❌ double : La vérification a été interrompue.")
    assert "Votre ligne : while True" in shown
    assert kernel.run("print('vivant')") == "vivant\n"


def test_a_right_plot_is_not_blamed_for_an_earlier_cell(kernel):
    kernel.run(f"{RIGHT}\nsales = sales.dropna()")
    kernel.run('totals = sales.groupby("Shop")["amount"].sum()')
    kernel.run('ax = totals.plot.bar()\nax.set_ylabel("Ventes")')
    shown = kernel.check("chart")["text"]
    assert "La cellule qui définit totals s'est arrêtée sur une erreur. Une clé" in shown
    assert 'Votre ligne : totals = sales.groupby("Shop")' in shown
    kernel.run("ax = sales.amount.plot.bar()")
    assert (
        "axe des y manque ou diffère.\nVérifié : ax\nConseil général : Nommez les axes."
        in kernel.check("chart")["text"]
    )


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ('sales["amount"] = ...', "unanswered"),
        ("...", "unanswered"),
        ("class sales:\n    def __init__(self):\n        ...", "unanswered"),
        ('sales["amount"] = sales["Amount"]', "earlier cell"),
        ('sales["amount"] = (1', "syntax error"),
        ("sales.update({}", "syntax error"),
        ("sales.head(", "wrong shape"),
        ('...\nsales["amount"] = 1', "wrong shape"),
    ],
)
def test_an_answer_that_changes_a_variable(kernel, answer, cause):
    kernel.run(answer)
    assert kernel.check("taxed")["cause"] == cause


def test_a_check_of_form_says_so(kernel):
    kernel.run("sales = sales.dropna()")
    assert "Seule la forme de sales est vérifiée ici" in kernel.check("taxed")["text"]


def test_a_breach_is_told_at_once_even_with_no_public_test(kernel):
    kernel.run("from numpy import max as best\ndef largest(values):\n    return best(values)")
    assert "interdit numpy.max" in (shown := kernel.check("largest")["text"])
    assert shown.endswith("Votre ligne : return best(values)")


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        ("", "attend vos réponses"),
        ("def double(n): ...", "attend vos réponses"),
        ("def double(n):\n    return n[0]", "Votre ligne : return n[0]"),
        ("def double(n):\n    return str(n)", "Cette cellule fournie a besoin des cellules précédentes"),
        (RIGHT, "3"),
    ],
)
def test_a_provided_cell_does_not_crash(kernel, handout, answer, message):
    kernel.run(answer)
    shown = kernel.run(next(cell for cell in handout[1] if "wait_for(double)" in cell))
    assert message in shown
    assert "Traceback" not in shown


def test_all_checks_in_the_handouts_order_and_a_misspelt_one(kernel):
    headings = [line.split()[1] for line in kernel.run("grader.check_all()").splitlines() if line[:1] in ("✅", "❌")]
    assert headings == ["double", "clean", "taxed", "chart", "largest"]
    assert "Aucun test ne porte ce nom" in kernel.run('grader.check("triple")')
    assert kernel.run('grader.check("double").passed_all') == "False"


def test_a_moved_notebook_says_what_is_missing(kernel, handout, tmp_path):
    kernel.run(f"os.chdir({str(tmp_path)!r})")
    shown = kernel.run(handout[1][0])
    kernel.run(f"os.chdir({str(handout[0])!r})")
    assert (
        shown
        == "UsageError: Il manque gradekit, sales.csv, tests ici : remettez ce notebook dans le dossier reçu avec lui, puis redémarrez le noyau.\n"
    )
