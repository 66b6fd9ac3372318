"""The admin site: who gets in, what its menu holds, and how a refusal looks."""

from collections.abc import Callable
from functools import cached_property, wraps
from typing import Any

from django.contrib import admin, auth, messages
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.urls import URLPattern, URLResolver, include, path, re_path
from django.views.decorators.http import require_safe

from casino.backoffice import login, search
from casino.backoffice.actions import actor_of, perform, render, staff_of
from casino.backoffice.display import url
from casino.backoffice.listing import MAX_PARAMETER_LENGTH, Listing
from casino.backoffice.menu import MENU, Page
from casino.backoffice.pages.dashboard import dashboard
from casino.core.errors import REFUSALS, Invalid, NotFound

_STATUSES = {"forbidden": (403, "Not allowed"), "not_found": (404, "Not found")}


class CasinoSite(admin.AdminSite):
    site_header = site_title = "Casino admin"
    site_url = None
    login_form = login.LoginForm
    login_template = "backoffice/login.html"

    def __init__(self, name: str = "admin") -> None:
        super().__init__(name)
        self.disable_action("delete_selected")

    @cached_property
    def menu(self) -> dict[str, list[Listing | Page]]:
        def built(item: tuple[Any, type[Listing]] | Page) -> Any:
            if isinstance(item, Page):
                return item
            self.register(*item)
            return self.get_model_admin(item[0])

        return {section: [built(item) for item in items] for section, items in MENU.items()}

    def get_urls(self) -> list[URLPattern | URLResolver]:
        """Django's own views that reach any model, such as autocomplete, are left out."""
        guard = self.admin_view
        patterns: list[URLPattern | URLResolver] = [
            path("", guard(require_safe(dashboard)), name="index"),
            path("search/", guard(require_safe(_search)), name="search"),
            path("login/", self.login, name="login"),
            path("logout/", guard(self.logout), name="logout"),
            path("password_change/", guard(_change_password), name="password_change"),
            path("authenticator/", guard(_enrol), name="authenticator"),
        ]
        for item in (item for items in self.menu.values() for item in items):
            if isinstance(item, Page):
                patterns.append(path(f"{item.slug}/", guard(require_safe(item.serve)), name=item.slug))
            else:
                patterns.append(path(f"{item.slug}/", include(item.urls)))
        return [*patterns, re_path("", guard(_nothing_here))]

    def admin_view(self, view: Any, cacheable: bool = False) -> Any:
        @wraps(view)
        def guarded(request: HttpRequest, *arguments: Any, **named: Any) -> HttpResponse:
            if login.must_enrol(request) and request.path not in (url("authenticator"), url("logout")):
                return HttpResponseRedirect(url("authenticator"))
            return _showing_refusals(request, lambda: view(request, *arguments, **named))

        return super().admin_view(guarded)

    def has_permission(self, request: HttpRequest) -> bool:
        if not super().has_permission(request):
            return False
        if request.session.get(login.VERIFIED) != login.authenticator_id(staff_of(request)):
            # Their authenticator was set up or reset since this session began.
            auth.logout(request)
            return False
        return True

    def each_context(self, request: HttpRequest) -> dict[str, Any]:
        return super().each_context(request) | {
            "has_authenticator": bool(request.session.get(login.VERIFIED))
        }

    def get_app_list(self, request: HttpRequest, app_label: str | None = None) -> list[Any]:
        if not request.user.is_authenticated or login.must_enrol(request):
            return []
        actor = actor_of(request)
        sections = {
            section: [(item.title, url(item.slug)) for item in items if actor.may(item.right)]
            for section, items in self.menu.items()
        }
        return [{"name": section, "links": links} for section, links in sections.items() if links]


def _showing_refusals(request: HttpRequest, view: Callable[[], HttpResponse]) -> HttpResponse:
    try:
        if any("\x00" in value for _, values in request.GET.lists() for value in values):
            raise Invalid("query", "The address holds a NUL character.")
        return view()
    except REFUSALS as refusal:
        status, title = _STATUSES.get(refusal.code, (400, "This cannot be done"))
        return render(request, "backoffice/refusal.html", status=status, title=title, detail=refusal.detail)


def _search(request: HttpRequest) -> HttpResponse:
    return HttpResponseRedirect(
        search.address_of(request.GET.get("q", "").strip()[: MAX_PARAMETER_LENGTH + 1])
    )


def _change_password(request: HttpRequest) -> HttpResponse:
    return perform(request, login.ChangePassword, None, [])


def _enrol(request: HttpRequest) -> HttpResponse:
    if request.session.get(login.VERIFIED):
        messages.info(request, "You have an authenticator. To replace it, have an operator reset it.")
        return HttpResponseRedirect(url("index"))
    return perform(request, login.Enrol, None, [])


def _nothing_here(request: HttpRequest) -> HttpResponse:
    if request.method == "GET" and not request.path.endswith("/"):
        return HttpResponseRedirect(request.get_full_path(force_append_slash=True))
    raise NotFound("There is no such page.")
