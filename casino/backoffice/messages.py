from django.conf import settings
from django.contrib.messages.storage.base import Message
from django.contrib.messages.storage.cookie import CookieStorage
from django.http import HttpResponseBase


class CookieUnderPath(CookieStorage):
    """Keeps messages in a cookie for the casino's own path. Django would send that to the whole host."""

    def update(self, response: HttpResponseBase) -> list[Message] | None:
        unstored = super().update(response)
        if cookie := response.cookies.get(self.cookie_name):
            cookie["path"] = settings.SESSION_COOKIE_PATH
        return unstored
