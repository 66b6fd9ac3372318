"""Exports of the journal."""

from typing import Any

from django import forms
from django.db.models import QuerySet
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.template.defaultfilters import filesizeformat

from casino.backoffice import display
from casino.backoffice.columns import column, name_column, time_column
from casino.backoffice.display import NOTHING, Panel, local_time, url
from casino.backoffice.filters import Filter
from casino.backoffice.forms import ActionForm, Outcome, actor_of, reason_field
from casino.backoffice.model_admin import ReadOnlyAdmin
from casino.backoffice.pages.periods import PeriodForm
from casino.compliance.models import Export
from casino.operations import exports

_REFRESH_SECONDS = 2


class AskForExport(PeriodForm, ActionForm):
    slug, label, right, submit_label = "add", "New export", "export", "Export"
    explanation = "Leave every filter empty for the whole journal. Only that can be verified as complete."

    format = forms.ChoiceField(choices=Export.Format.choices)
    through = forms.IntegerField(
        min_value=0,
        required=False,
        label="Last position",
        help_text="Only to repeat an earlier export byte for byte.",
    )
    reason = reason_field(required=False)

    def save(self) -> Outcome:
        return Outcome("", url("exports_detail", exports.ask(self.actor, **self.cleaned_data).id))


class ExportKindFilter(Filter):
    title = parameter_name = "kind"
    values = ("requested", "scheduled")

    @classmethod
    def narrow(cls, queryset: QuerySet[Any], value: str) -> QuerySet[Any]:
        return queryset.filter(number__isnull=value == "requested")


class ExportAdmin(ReadOnlyAdmin):
    slug, title, noun, right = "exports", "Exports", "Export", "export"
    note = "Signed copies of the journal, which a regulator can verify offline."
    list_display = (
        time_column("asked_at", "Asked"),
        name_column("asked_by", "By"),
        column("status", display.badge),
        "format",
        "period",
        name_column("player"),
        column("table", display.table_link),
        "brand",
        column("number", display.count, "In the series"),
    )
    detail_display = (
        column("through", display.count, "Last position"),
        column("size", lambda size: filesizeformat(size) if size else NOTHING),
        column("file", display.code, "In the store"),
    )
    name_fields = ("asked_by", "player")
    list_filter = (ExportKindFilter,)
    list_forms = (AskForExport,)
    object_views = ("download",)

    def period(self, export: Export) -> str:
        ends = {"from": export.since, "up to": export.until}
        return " ".join(f"{word} {local_time(end)}" for word, end in ends.items() if end) or "All time"

    def get_title(self, row: Any) -> str:
        return f"Export of {local_time(row.asked_at)}"

    def download(self, request: HttpRequest, export: Export) -> HttpResponseBase:
        return exports.download(actor_of(request), export.id).response()

    def get_detail_context(self, request: HttpRequest, row: Any) -> dict[str, Any]:
        is_pending = row.status in (Export.Status.QUEUED, Export.Status.RUNNING)
        page: dict[str, Any] = super().get_detail_context(request, row) | {
            "badge": display.badge(row.status),
            "warning": "It is being made. This page refreshes itself." if is_pending else row.error,
            "refresh": _REFRESH_SECONDS if is_pending else None,
        }
        if row.status == Export.Status.DONE:
            command = f"casino verify FOLDER --public-key {row.manifest['public_key']}"
            checking = [
                ("Records", display.count(row.manifest["records"])),
                ("Head of the chain", display.code(row.manifest["chain"]["head"])),
                (
                    "Put the series in a folder, and run" if row.number else "Unzip it, and run",
                    display.code(command),
                ),
            ]
            page["panels"].append(Panel("Verifying it", checking))
            page["buttons"] = [("Download", url("exports_download", row.id), False)]
        return page
