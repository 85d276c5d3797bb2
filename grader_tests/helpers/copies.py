"""A model-written class of varied honest answers, with disguised copies planted in it."""

import ast
import random
import re
from pathlib import Path

import yaml
from nbformat import v4

GRAMMAR = yaml.safe_load((Path(__file__).parents[1] / "cases" / "varied_answers.yaml").read_text())
QUESTIONS = list(GRAMMAR["code"])
_DEAD = ("unused = 0", "debug = False", "flag = [1, 2, 3]", "pass", "_ = len('abc') + 1")
_SETUP = "import math, re, statistics, string\nfrom collections import Counter\nimport numpy as np, pandas as pd"


def master_text():
    """For `masters.write_master`."""
    text = f"#%% code\n{_SETUP}\n"
    for name in QUESTIONS:
        answer = honest_code(name, random.Random(name))
        head, _, body = answer.partition("\n")
        text += f"#%% markdown\n## {name}\nWrite `{name}`, and check it with the cell below.\n#%% question {name} 1\n"
        text += f"{head}\n    # BEGIN SOLUTION\n{body}\n    # END SOLUTION\n#%% test\ncallable({name})\n#> True\n"
    return f"{text}#%% markdown\nLast, explain why k-means can give different results from one run to the next.\n"


def planted_class(handout, count, copies, seed=0):
    """The notebooks, and each planted pair of positions with the kind of copy."""
    dice = random.Random(seed)
    answers = [_honest(dice) for _ in range(count)]
    positions, planted = dice.sample(range(count), 2 * copies), {}
    for number, (source, copier) in enumerate(zip(positions[::2], positions[1::2], strict=True)):
        kind = ("whole", "code alone", "three questions", "two questions and the text")[number % 4]
        taken = dice.sample(QUESTIONS[:-1], 3 if kind == "three questions" else 2) if number % 4 > 1 else QUESTIONS
        answers[copier] |= {name: disguised(answers[source][name], dice) for name in taken}
        if number % 4 in (0, 3):
            sentences = answers[source]["text"].split(". ")
            answers[copier]["text"] = ". ".join(dice.sample(sentences, len(sentences))).replace(" the ", " this ", 1)
        planted[frozenset((source, copier))] = kind
    return [_notebook(handout, each, dice) for each in answers], planted


def honest_code(question, dice):
    text = _expand(_choose(GRAMMAR["code"][question], dice), dice).replace("⏎", "\n")
    names = {role: _choose(options, dice) for role, options in GRAMMAR["names"].items()}
    text = re.sub(r"\$(\w+)", lambda found: names[found[1]], text)
    chatty = dice.random() * 0.7
    text = re.sub(r"#\?", lambda _: f"# {_expand(GRAMMAR['comment'], dice)}" if dice.random() < chatty else "", text)
    return "\n".join(line.rstrip() for line in text.split("\n") if line.strip())


def disguised(source, dice):
    """Renamed, reformatted, stripped of comments, reordered and padded."""
    [function] = ast.parse(source).body
    stored = [n.id for n in ast.walk(function) if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)]
    renamed = {name: f"{dice.choice(['my', 'the', 'cur'])}_{at}" for at, name in enumerate(stored)}
    for node in ast.walk(function):
        if isinstance(node, ast.Name):
            node.id = renamed.get(node.id, node.id)
        elif isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult) and dice.random() < 0.5:
            node.left, node.right = node.right, node.left
    body = function.body
    for at in range(len(body) - 2):
        if all(isinstance(each, ast.Assign) for each in body[at : at + 2]) and _are_independent(*body[at : at + 2]):
            body[at], body[at + 1] = body[at + 1], body[at]
    if dice.random() < 0.5:
        body[-1:] = ast.parse(f"final_value = {ast.unparse(body[-1].value)}\nreturn final_value").body
    for statement in dice.sample(_DEAD, 2):
        body.insert(dice.randrange(len(body)), ast.parse(statement).body[0])
    return f"# {_expand(GRAMMAR['comment'], dice)}\n{ast.unparse(function)}"


def _are_independent(*statements):
    first, second = ({n.id for n in ast.walk(each) if isinstance(n, ast.Name)} for each in statements)
    return not any(name[-1].isdigit() for name in first & second)


def _honest(dice):
    sentences = dice.sample(GRAMMAR["text"], dice.randint(3, 5))
    return {name: honest_code(name, dice) for name in QUESTIONS} | {"text": _expand(" ".join(sentences), dice)}


def _notebook(handout, answers, dice):
    cells = [
        cell | {"source": answers[found[1]]} if (found := re.match(r"def (\w+)", cell.source)) else cell
        for cell in handout.cells
    ]
    cells.append(v4.new_markdown_cell(answers["text"], id=f"{dice.getrandbits(32):08x}"))
    return dict(handout, cells=cells)


def _expand(text, dice):
    while "«" in text:
        text = re.sub("«([^«»]*)»", lambda found: _choose(found[1].split("¦"), dice), text)
    return text


def _choose(options, dice):
    return dice.choices(options, [1 / rank for rank in range(1, len(options) + 1)])[0]
