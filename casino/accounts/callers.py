"""Authentication for a view that is not DRF's."""

from django.http import HttpRequest
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request

from casino.accounts.authentication import BearerAuthentication, Caller, caller_of
from casino.core.errors import Unauthenticated


def identify(request: HttpRequest) -> Caller:
    try:
        return caller_of(Request(request, authenticators=[BearerAuthentication()]))
    except AuthenticationFailed as error:
        raise Unauthenticated(str(error)) from None
