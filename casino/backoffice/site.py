"""The admin site: who gets in, what its menu holds, and how a refusal looks."""

from functools import partial, wraps
from typing import Any

from django.conf import settings
from django.contrib import admin, auth, messages
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.urls import URLPattern, URLResolver, include, path, re_path
from django.views.decorators.http import require_safe

from casino.accounts.users import match_player
from casino.backoffice import login, refusals, search
from casino.backoffice.display import url
from casino.backoffice.forms import (
    action_view,
    actor_of,
    render,
    staff_of,
)
from casino.backoffice.menu import MENU
from casino.backoffice.pages.beacon import beacon_page
from casino.backoffice.pages.dashboard import dashboard
from casino.backoffice.pages.reports import report_page
from casino.core.errors import REFUSALS, Invalid, NotFound
from casino.operations import access_log

_MAX_PARAMETER_LENGTH = 255
_TITLES = {403: "Not allowed", 404: "Not found"}


class CasinoSite(admin.AdminSite):
    site_header = site_title = "Casino admin"
    site_url = None
    login_form = login.LoginForm
    login_template = "backoffice/login.html"

    def __init__(self, name: str = "admin") -> None:
        super().__init__(name)
        for entries in MENU.values():
            for model, model_admin in entries.items():
                self.register(model, model_admin)

    def get_urls(self) -> list[URLPattern | URLResolver]:
        """Django's own views that reach any model, such as autocomplete, are left out."""
        guard = self.admin_view
        patterns: list[URLPattern | URLResolver] = [
            path("", guard(require_safe(dashboard)), name="index"),
            path("search/", guard(require_safe(_search)), name="search"),
            path("reports/", guard(require_safe(_report)), name="reports"),
            path("beacon/", guard(require_safe(beacon_page)), name="beacon"),
            path("login/", self.login, name="login"),
            path("logout/", guard(self.logout), name="logout"),
            path(
                "password_change/",
                guard(partial(action_view, form_class=login.ChangePassword)),
                name="password_change",
            ),
            path("authenticator/", guard(_enrol), name="authenticator"),
        ]
        for entries in MENU.values():
            patterns += [
                path(f"{each.slug}/", include(self.get_model_admin(model).urls))
                for model, each in entries.items()
            ]
        return [*patterns, re_path("", guard(_nothing_here))]

    def admin_view(self, view: Any, cacheable: bool = False) -> Any:
        @wraps(view)
        def guarded(request: HttpRequest, *arguments: Any, **named: Any) -> HttpResponse:
            if login.must_enrol(request) and request.path not in (url("authenticator"), url("logout")):
                return HttpResponseRedirect(url("authenticator"))
            try:
                _check_query(request)
                return view(request, *arguments, **named)  # type: ignore[no-any-return]
            except REFUSALS as refusal:
                title = _TITLES.get(refusal.status, "This cannot be done")
                context = {"title": title, "detail": refusals.describe(refusal, settings.CASINO_CURRENCY)}
                return render(request, "backoffice/refusal.html", context, refusal.status)

        return super().admin_view(guarded)

    def login(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        response: Any = super().login(request, extra_context)
        if request.method == "POST":
            form = (getattr(response, "context_data", None) or {}).get("form")
            failure = " ".join(form.non_field_errors() or ["The form was incomplete."]) if form else ""
            access_log.record_login(request, request.POST.get("username", ""), failure=failure)
        return response  # type: ignore[no-any-return]

    def logout(self, request: HttpRequest, extra_context: Any = None) -> Any:
        if request.method == "POST":
            access_log.record_logout(request, actor_of(request))
        return super().logout(request, extra_context)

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
        sections = {
            section: [
                (each.title, url(each.slug))
                for model, each in entries.items()
                if self.get_model_admin(model).has_view_permission(request)
            ]
            for section, entries in MENU.items()
        }
        sections["Games"].append(("Beacon", url("beacon")))
        sections["Compliance"].insert(0, ("Reports", url("reports")))
        return [{"name": section, "links": links} for section, links in sections.items() if links]


def _check_query(request: HttpRequest) -> None:
    values = [value for _, values in request.GET.lists() for value in values]
    if any("\x00" in value or len(value) > _MAX_PARAMETER_LENGTH for value in values):
        raise Invalid(
            "query", f"A search or a filter is at most {_MAX_PARAMETER_LENGTH} characters, without NUL."
        )


def _search(request: HttpRequest) -> HttpResponse:
    return HttpResponseRedirect(search.address_of(request.GET.get("q", "").strip()))


def _report(request: HttpRequest) -> HttpResponse:
    response: Any = report_page(request)
    is_download = access_log.is_file(response)
    if is_download or "panels" in response.context_data:
        name = request.GET.get("player", "").strip()
        players = [match_player(name, request.GET.get("brand")) or ""] if name else []
        access_log.record_look(request, actor_of(request), players, is_download=is_download)
    return response  # type: ignore[no-any-return]


def _enrol(request: HttpRequest) -> HttpResponse:
    if request.session.get(login.VERIFIED):
        messages.info(request, "You have an authenticator. To replace it, have an operator reset it.")
        return HttpResponseRedirect(url("index"))
    return action_view(request, login.Enrol)


def _nothing_here(request: HttpRequest) -> HttpResponse:
    if request.method == "GET" and not request.path.endswith("/"):
        return HttpResponseRedirect(request.get_full_path(force_append_slash=True))
    raise NotFound("There is no such page.")
