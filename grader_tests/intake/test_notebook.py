"""Reading one notebook or script."""

from autograder.intake.notebook import read_script


def test_a_script_is_read_in_the_encoding_that_it_declares():
    source = '# -*- coding: cp1251 -*-\nx = "Привет"\n'
    assert read_script("a.py", source.encode("cp1251")).cells[0].source == source
    assert read_script("a.py", 'x = "é"\n'.encode("utf-16")).cells[0].source == 'x = "é"\n'
