"""A real Jupyter kernel in a handout's folder, driven a cell at a time as a student would."""

import contextlib
import json
import time

from jupyter_client.manager import start_new_kernel

from autograder.common.files import write_tree

_DESCRIBE = """
import json as _json
_report = grader.check({question!r})
_mistake = _report.mistake
print(_json.dumps({{"cause": _mistake and _mistake.cause, "text": repr(_report), "fixed": _mistake and _mistake.hints_by_language}}))
"""


class Kernel:
    def __init__(self, manager, client):
        self._manager, self._client = manager, client

    def run(self, source):
        """All that the cell shows, as text."""
        shown = []
        self._client.execute_interactive(
            source,
            output_hook=lambda message: shown.append(_text(message)),
            timeout=120,
            allow_stdin=False,
            stop_on_error=False,
        )
        return "".join(shown)

    def check(self, question):
        return json.loads(self.run(_DESCRIBE.format(question=question)).splitlines()[-1])

    def interrupted(self, source, started):
        """Interrupts the cell once it has made the file `started`."""
        request, shown = self._client.execute(source, stop_on_error=False), []
        deadline = time.monotonic() + 120
        while not started.exists():
            assert time.monotonic() < deadline
            time.sleep(0.02)
        self._manager.interrupt_kernel()
        while True:
            message = self._client.get_iopub_msg(timeout=120)
            if message["parent_header"].get("msg_id") == request:
                shown.append(_text(message))
                if message["content"].get("execution_state") == "idle":
                    return "".join(shown)


@contextlib.contextmanager
def kernel_in(folder, files=None):
    write_tree(folder, files or {})
    manager, client = start_new_kernel(cwd=str(folder), startup_timeout=120)
    try:
        yield Kernel(manager, client)
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


def _text(message):
    content = message["content"]
    if message["msg_type"] == "error":
        return f"Traceback: {content['ename']}: {content['evalue']}"
    return content.get("text") or content.get("data", {}).get("text/plain", "")
