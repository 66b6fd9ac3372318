"""The admin as a member of staff sees it: pages, and forms that are sent back as a browser would."""

import html
import re
from html.parser import HTMLParser

from django.contrib import admin
from django.test import Client

from casino.accounts.actors import CONSOLE
from casino.accounts.models import StaffAction
from casino.backoffice.menu import MENU
from casino.operations import access
from tests.support.api import PASSWORD


class _Fields(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.values = {}
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if tag == "select":
            self.select = given["name"]
        elif tag == "option" and ("selected" in given or self.select not in self.values):
            self.values[self.select] = given["value"]
        elif tag == "input" and "name" in given:
            if given["type"] not in ("checkbox", "radio"):
                self.values[given["name"]] = given.get("value", "")
            elif "checked" in given:
                self.values[given["name"]] = given.get("value", "on")


def text_of(response):
    content = response.content.decode().partition("<main")[2]
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", content)).split())


def model_admins():
    return [admin.site.get_model_admin(model) for section in MENU.values() for model in section]


def last_action():
    return StaffAction.objects.latest("id")


class Visitor(Client):
    def __init__(self):
        super().__init__(enforce_csrf_checks=True)

    def open(self, path):
        response = self.get(f"/admin/{path}", follow=True)
        assert response.status_code == 200, f"{path}: {response.status_code}"
        assert path.startswith("login/") or response.request["PATH_INFO"] != "/admin/login/", "Logged out."
        return response

    def read(self, path):
        return text_of(self.open(path))

    def form(self, path):
        return _Fields(self.open(path).content.decode()).values

    def send(self, path, fields):
        return self.post(f"/admin/{path}", fields, follow=True)

    def submit(self, path, **typed):
        """Open a form, fill it in and send it. Returns the text of the page that follows."""
        return text_of(self.send(path, self.form(path) | typed))

    def log_in(self, username, password=PASSWORD, **more):
        return self.submit("login/?next=/admin/", username=username, password=password, **more)

    @property
    def is_in(self):
        return self.get("/admin/players/").status_code == 200


def add_staff(role, username=None, password=PASSWORD):
    return access.create_staff(CONSOLE, username=username or role, password=password, role=role)


def logged_in(role, username=None):
    """Without the time that a password's hash takes."""
    visitor = Visitor()
    visitor.user = add_staff(role, username, None)
    visitor.force_login(visitor.user)
    return visitor
