import httpx

from casino.accounts.actors import CONSOLE
from casino.operations import access
from casino.wsgi import application
from tests.support.api import Casino


def in_process_casino():
    http = httpx.Client(transport=httpx.WSGITransport(app=application), base_url="http://testserver")
    return Casino(http, new_key("operator"))


def new_key(role):
    return access.create_key(CONSOLE, name="tests", role=role)
