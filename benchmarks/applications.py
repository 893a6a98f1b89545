"""The same three routes in Flask, Django and FastAPI, each called with no server in between.

Each function gives request(method, path, query, body), which gives the response's body.
"""

import asyncio
import io
import sys
from functools import cache

import pytest

FORM = "application/x-www-form-urlencoded"
TITLES = [f"Café {number} & more" for number in range(50)]

urlpatterns = []  # Django's routes


def through_wsgi(application):
    def request(method, path, query, body):
        environ = {"REQUEST_METHOD": method, "PATH_INFO": path, "QUERY_STRING": query}
        environ |= {"SERVER_NAME": "localhost", "SERVER_PORT": "80", "wsgi.url_scheme": "http"}
        environ |= {"CONTENT_TYPE": FORM, "CONTENT_LENGTH": str(len(body))}
        return b"".join(application(environ | {"wsgi.input": io.BytesIO(body)}, lambda *_: None))

    return request


def through_asgi(application):
    event_loop = asyncio.new_event_loop()

    def request(method, path, query, body):
        scope = {"type": "http", "method": method, "path": path, "query_string": query.encode()}
        scope["headers"] = [(b"host", b"localhost"), (b"content-type", FORM.encode())]
        sent = []

        async def receive():
            return {"type": "http.request", "body": body}

        async def send(message):
            sent.append(message.get("body", b""))

        event_loop.run_until_complete(application(scope, receive, send))
        return b"".join(sent)

    return request


@cache
def flask():
    flask = pytest.importorskip("flask")
    application = flask.Flask(__name__)

    def links():
        return " ".join(flask.url_for("item", title=title, q=title) for title in TITLES)

    application.add_url_rule("/query", "query", lambda: str(len(flask.request.args)))
    application.add_url_rule(
        "/form", "form", lambda: str(len(flask.request.form)), methods=["POST"]
    )
    application.add_url_rule("/links", "links", links)
    application.add_url_rule("/item/<title>", "item", links)
    return through_wsgi(application)


@cache
def django():
    pytest.importorskip("django")
    from django import conf, http, urls
    from django.core.wsgi import get_wsgi_application

    def links(request):
        found = (urls.reverse("item", args=[title], query={"q": title}) for title in TITLES)
        return http.HttpResponse(" ".join(found))

    conf.settings.configure(ROOT_URLCONF=sys.modules[__name__], ALLOWED_HOSTS=["localhost"])
    urlpatterns.append(urls.path("query", lambda request: http.HttpResponse(len(request.GET))))
    urlpatterns.append(urls.path("form", lambda request: http.HttpResponse(len(request.POST))))
    urlpatterns.append(urls.path("links", links))
    urlpatterns.append(urls.path("item/<title>", links, name="item"))
    return through_wsgi(get_wsgi_application())


@cache
def fastapi():
    fastapi = pytest.importorskip("fastapi")
    pytest.importorskip("python_multipart")
    application = fastapi.FastAPI()

    @application.get("/query")
    async def query(request: fastapi.Request):
        return len(request.query_params)

    @application.post("/form")
    async def form(request: fastapi.Request):
        return len(await request.form())

    @application.get("/links", name="item")
    async def links(request: fastapi.Request):
        return " ".join(str(request.url_for("item").include_query_params(q=t)) for t in TITLES)

    return through_asgi(application)
