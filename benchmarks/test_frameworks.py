"""A request with 20 query fields, through a framework's WSGI application"""

import io
import random
import sys
import urllib.parse

import inputs
import pytest
from contenders import loop

import urlcodec.parse

urlpatterns = []  # Django's routes


def django_application(parse, monkeypatch):
    django = pytest.importorskip("django")
    from django import conf, http, urls
    from django.core.wsgi import get_wsgi_application

    if not conf.settings.configured:
        conf.settings.configure(ROOT_URLCONF=sys.modules[__name__], ALLOWED_HOSTS=["localhost"])
        urlpatterns.append(
            urls.path("", lambda request: http.HttpResponse(request.GET.urlencode()))
        )
    monkeypatch.setattr(django.http.request, "parse_qsl", parse.parse_qsl)
    monkeypatch.setattr(django.http.request, "urlencode", parse.urlencode)
    return get_wsgi_application()


def werkzeug_application(parse, monkeypatch):
    wrappers = pytest.importorskip("werkzeug.wrappers")
    monkeypatch.setattr("werkzeug.sansio.request.parse_qsl", parse.parse_qsl)
    return wrappers.Request.application(
        lambda request: wrappers.Response(parse.urlencode(list(request.args.items(multi=True))))
    )


@pytest.mark.parametrize("contender", ["urlcodec", "urllib"])
@pytest.mark.parametrize(
    ("name", "make"), [("Django", django_application), ("Werkzeug", werkzeug_application)]
)
def test_request(measure, monkeypatch, name, make, contender):
    """The view reads the query and writes it back, as for a link to the next page."""
    application = make(urlcodec.parse if contender == "urlcodec" else urllib.parse, monkeypatch)
    rng = random.Random(0)
    queries = [inputs.query(rng, 20) for _ in range(100)]
    base = {"REQUEST_METHOD": "GET", "PATH_INFO": "/", "SERVER_NAME": "localhost"}
    base |= {"SERVER_PORT": "80", "wsgi.url_scheme": "http", "wsgi.input": io.BytesIO()}
    call = "b''.join(application({**base, 'QUERY_STRING': x}, lambda *_: None))"
    job = loop(call, queries, application=application, base=base)
    body = measure(name, contender, job, per=len(queries), unit="request")
    assert sorted(body.decode().split("&")) == sorted(queries[-1].split("&"))
