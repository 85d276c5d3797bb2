import subprocess
import sys


def test_asserts_survive_an_optimising_interpreter():
    code = "from autograder.common.bytecode import *; exec(code_of('', 'q.py', compiled('assert 1 == 2', 'q.py')))"
    told = subprocess.run([sys.executable, "-O", "-c", code], capture_output=True, text=True)
    assert told.stderr.endswith("AssertionError\n")
