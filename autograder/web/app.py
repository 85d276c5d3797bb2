"""The Flask application: it admits a request, hands it to a page, and says why when that fails."""

import contextlib
import sqlite3
import traceback

import jinja2
from flask import Flask, Response, g, jsonify, make_response, redirect, render_template, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException

from autograder.common.errors import LOG_NAME, InputError, log_failure
from autograder.gradebook.arithmetic import proposal_key
from autograder.gradebook.log import Conflict
from autograder.gradebook.store import Gradebook
from autograder.views import reasons
from autograder.web import access
from autograder.web.classroom import key_of
from autograder.web.context import Site, Visit, current_visit, link, refuse
from autograder.web.pages import (
    history,
    marking,
    overview,
    queue,
    rubric,
    rules,
    saving,
    similar,
    student,
    students,
    team,
)
from autograder.web.pages.fields import with_query
from autograder.web.words import LANGUAGES, Words

MOST_BODY_BYTES = 2**22  # a group's mark names each of its members
_PAGES = (overview, marking, saving, rubric, students, student, queue, similar, history, rules, team)


def create_app(site: Site) -> Flask:
    app = Flask(__package__ or __name__)
    app.config.update(MAX_CONTENT_LENGTH=MOST_BODY_BYTES, MAX_FORM_MEMORY_SIZE=MOST_BODY_BYTES)
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True, "undefined": jinja2.StrictUndefined}
    app.jinja_env.globals.update(
        link=link,
        with_query=with_query,
        key_of=key_of,
        zip=zip,
        reasons=reasons,
        proposal_key=proposal_key,
    )
    app.wsgi_app = access.taking_token(app.wsgi_app)  # type: ignore[method-assign,assignment]
    for page in _PAGES:
        app.register_blueprint(page.routes)
    app.before_request(lambda: _admit(site))
    app.after_request(lambda response: _finish(site, response))
    app.teardown_request(lambda _: g.pop("closing", contextlib.ExitStack()).close())
    app.register_error_handler(Exception, lambda error: _explain(site, error))
    app.add_url_rule("/", view_func=_entrance)
    for name in app.jinja_env.list_templates():  # now, so that no page is slow the first time
        app.jinja_env.get_template(name)
    return app


def _admit(site: Site) -> None:
    t = _words()
    if not access.is_our_host(request, site.public_url):
        refuse(t("To be reached as {host}, start autograder mark with --url and that address.", host=request.host), 403)
    if access.is_cross_site(request, site.public_url):
        refuse(t("This request came from another site."), 403)
    g.closing = contextlib.ExitStack()
    book = g.closing.enter_context(Gradebook(site.folder))
    marker = site.tokens.holder(book, request.environ[access.TOKEN] or request.args.get("token", ""))
    if marker is None:
        refuse(t("This link is incomplete or was withdrawn. Open the one that autograder mark printed for you."), 403)
    g.visit = Visit(site, book, marker, Words(marker.language) if marker.language else t)


def _entrance() -> ResponseReturnValue:
    visit = current_visit()
    page = "mark" if any(row.unmarked for row in visit.table.rows) else "overview"
    return redirect(page if request.environ[access.TOKEN] else f"t/{visit.site.tokens.of(visit.marker)}/{page}")


def _finish(site: Site, response: Response) -> Response:
    for name, value in access.HEADERS.items():
        response.headers.setdefault(name, value)
    if request.method == "POST" and request.blueprint != marking.routes.name and response.status_code == 200:
        site.publisher.note_change()
    return response


def _explain(site: Site, error: Exception) -> Response:
    t = _words()
    match error:
        case HTTPException() if error.description == type(error).description:  # Flask's own
            status, message = error.code or 400, t("There is no such page, or the request is not understood.")
        case HTTPException():
            status, message = error.code or 400, str(error.description)
        case Conflict():
            who = (error.current and error.current.author) or t("someone")
            status, message = 409, t("This was changed in the meantime, by {who}. Reload the page to see how.", who=who)
        case InputError():
            status, message = 400, str(error)
        case OSError() | sqlite3.OperationalError():
            status, message = 503, t("The gradebook cannot be read or written: {error}.", error=error)
        case _:
            log_failure(site.folder, f"the page {request.path} failed", "".join(traceback.format_exception(error)))
            status, message = 500, t("This is a fault of the grader. Please report it, with {log}.", log=LOG_NAME)
    body = jsonify(error=message) if request.method == "POST" else render_template("refusal.html", t=t, message=message)
    return make_response(body, status)


def _words() -> Words:
    return current_visit().t if "visit" in g else Words(request.accept_languages.best_match(LANGUAGES, "en"))
