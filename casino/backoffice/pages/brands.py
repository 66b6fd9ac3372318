"""Brands: their look, the sites that may frame them, and their wallets."""

from dataclasses import replace
from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest
from django.utils.html import format_html, format_html_join

from casino.accounts import brand_fields
from casino.accounts.brands import has_fixed_wallet_kind
from casino.accounts.models import Brand, StaffAction
from casino.backoffice import display
from casino.backoffice.columns import column
from casino.backoffice.display import NOTHING, Panel, url
from casino.backoffice.forms import ActionForm, Outcome, reason_field, validator
from casino.backoffice.model_admin import ReadOnlyAdmin, preview
from casino.core.errors import Invalid
from casino.operations import brands

_COLOUR_HELP = {
    "background": "Behind everything.",
    "surface": "Panels and dialogs.",
    "text": "Left empty, it is black or white, whichever reads better.",
    "accent": "Links and the main buttons.",
    "felt": "The table's cloth. Its print is white, so choose a dark colour.",
}
_LINKS = {"lobby_url": "Lobby", "cashier_url": "Cashier", "help_url": "Help"}


def _wide_field(**options: Any) -> forms.CharField:
    widget = forms.TextInput({"class": "vLargeTextField", "autocomplete": "off"})
    return forms.CharField(required=False, empty_value=None, widget=widget, **options)


class BrandForm(ActionForm):
    name = forms.CharField(max_length=80)
    frame_origins = forms.CharField(
        label="Sites that may frame it",
        required=False,
        widget=forms.Textarea({"rows": 3, "class": "vLargeTextField"}),
        help_text="One on each line, such as https://www.example.com. With none, nobody may.",
    )
    minimum_age = forms.IntegerField(initial=18, validators=[validator(brand_fields.clean_minimum_age)])
    time_zone = forms.ChoiceField(
        initial="UTC",
        choices=lambda: [(name, name) for name in brand_fields.time_zones().values()],
        help_text="A birthday starts at midnight in this zone.",
    )
    reason = reason_field(required=False)

    def set_up_fields(self) -> None:
        for name, button in _LINKS.items():
            check = validator(lambda link, name=name: brand_fields.clean_link(name, link))  # type: ignore[misc]
            self.fields[name] = _wide_field(label=f"{button} address", validators=[check])

    def clean_frame_origins(self) -> list[str]:
        try:
            return brand_fields.clean_origins(self.cleaned_data["frame_origins"].replace(",", " ").split())
        except Invalid as refusal:
            raise forms.ValidationError(refusal.detail) from None


class AddBrand(BrandForm):
    slug, label = "add", "Add a brand"
    explanation = (
        "It starts with the built-in wallet. To use your own, set that before its first player comes."
    )
    field_order = ["name", "short_name"]

    short_name = forms.CharField(help_text="Its slug in the API, such as acme. It never changes.")

    def save(self) -> Outcome:
        slug, reason = self.cleaned_data.pop("short_name").lower(), self.cleaned_data.pop("reason")
        brand = brands.create(self.actor, slug, self.cleaned_data, reason=reason)
        return Outcome(f"Added {brand.name}.", url("brands_detail", slug))


class ChangeBrand(BrandForm):
    slug, label, submit_label = "edit", "Change settings", "Save"

    def set_up_fields(self) -> None:
        super().set_up_fields()
        self.initial = {name: getattr(self.instance, name, None) for name in self.fields}
        self.initial["frame_origins"] = "\n".join(self.instance.frame_origins)

    def save(self) -> Outcome:
        reason = self.cleaned_data.pop("reason")
        brands.change(self.actor, self.instance.slug, self.cleaned_data, reason=reason)
        return Outcome("The settings are saved.")


class ChangeTheme(ActionForm):
    slug, label, submit_label = "theme", "Change theme", "Save"
    explanation = "Write a colour such as #0f5139, or leave it empty for the client's own."

    theme_logo = forms.FileField(
        label="Logo",
        required=False,
        widget=forms.FileInput({"accept": ",".join(brand_fields.LOGO_TYPES)}),
        help_text=f"A PNG, JPEG, GIF or WebP file of up to {brand_fields.MAX_LOGO_BYTES // 1024} KiB.",
    )
    remove_logo = forms.BooleanField(required=False)
    reason = reason_field(required=False)

    def set_up_fields(self) -> None:
        for name, help_text in _COLOUR_HELP.items():
            self.fields[f"theme_{name}"] = forms.CharField(
                label=display.words(name),
                required=False,
                empty_value=None,
                initial=self.instance.theme.get(name),
                help_text=help_text,
                validators=[validator(lambda colour: brand_fields.clean_colour("", colour))],
            )
        if "logo" not in self.instance.theme:
            del self.fields["remove_logo"]
        self.order_fields([f"theme_{name}" for name in _COLOUR_HELP])

    def save(self) -> Outcome:
        theme = {name: self.cleaned_data[f"theme_{name}"] for name in _COLOUR_HELP}
        if file := self.cleaned_data["theme_logo"]:
            theme["logo"] = brand_fields.logo_of(file.read())
        elif self.cleaned_data.get("remove_logo"):
            theme["logo"] = None
        brands.change(self.actor, self.instance.slug, {"theme": theme}, reason=self.cleaned_data["reason"])
        return Outcome("The theme is saved. Players see it when they next open a game.")


class ChangeWallet(ActionForm):
    slug, label, submit_label = "wallet", "Change wallet", "Save"
    explanation = (
        "With an address, every bet and win goes to your own wallet. Without one, the casino keeps the money."
    )

    wallet_url = _wide_field(
        label="Address",
        help_text="Its host must be in CASINO_OUTBOUND_HOSTS. Open rounds follow it, so it must serve the same books.",
    )
    wallet_secret = forms.CharField(
        label="Secret",
        required=False,
        max_length=255,
        widget=forms.PasswordInput({"class": "vLargeTextField", "autocomplete": "new-password"}),
        help_text="Calls are signed with it. It is never shown again; leave it empty to keep it.",
    )

    @classmethod
    def why_unavailable(cls, instance: Any) -> str | None:
        is_fixed = not instance.is_remote and has_fixed_wallet_kind(instance.slug)
        return "This brand has players, so it keeps the built-in wallet." if is_fixed else None

    def set_up_fields(self) -> None:
        self.initial["wallet_url"] = self.instance.wallet_url

    def save(self) -> Outcome:
        given = {name: self.cleaned_data[f"wallet_{name}"] for name in ("url", "secret")}
        wallet = given if any(given.values()) else None
        brands.change(self.actor, self.instance.slug, {"wallet": wallet}, reason=self.cleaned_data["reason"])
        return Outcome("The wallet is saved.")


@admin.display(description="Wallet")
def _wallet(brand: Brand) -> str:
    return display.code(brand.wallet_url) if brand.is_remote else "Built in"


@admin.display(description="May be framed by")
def _origins(brand: Brand) -> str:
    return format_html_join(" ", "{}", ([display.code(origin)] for origin in brand.frame_origins)) or "Nobody"


def _swatch(colour: str | None) -> str:
    html = '<svg width="28" height="14" aria-hidden="true"><rect width="28" height="14" rx="3" fill="{}"/></svg> {}'
    return format_html(html, colour, display.code(colour)) if colour else NOTHING


class BrandAdmin(ReadOnlyAdmin):
    slug, title, noun = "brands", "Brands", "Brand"
    note = "Each player belongs to one brand. All brands share the tables, the staff and the API keys."
    list_display = ("name", column("slug", str, "Short name"), _wallet, _origins, "minimum_age", "time_zone")
    detail_display = tuple(column(name, display.code, f"{text} address") for name, text in _LINKS.items())
    ordering = ("slug",)
    list_forms = (AddBrand,)
    object_forms = (ChangeBrand, ChangeTheme, ChangeWallet)

    def get_title(self, row: Any) -> str:
        return str(row.name)

    def get_detail_context(self, request: HttpRequest, row: Any) -> dict[str, Any]:
        (settings,), logo = super().get_detail_context(request, row)["panels"], row.theme.get("logo")
        theme = [(display.words(name), _swatch(row.theme.get(name))) for name in _COLOUR_HELP]
        theme.append(("Logo", format_html('<img src="{}" alt="" height="32">', logo) if logo else NOTHING))
        changes = preview(
            StaffAction, request, "Latest changes", 20, without=["Subject"], subject=f"brand:{row.slug}"
        )
        lists = {"players": "Players", "hands": "Hands", "transfers": "Transfers", "reports": "Reports"}
        return {
            "links": [(title, url(slug, brand=row.slug)) for slug, title in lists.items()],
            "panels": [
                Panel("Settings", settings.rows, half=True),
                Panel("Theme", theme, half=True),
                replace(changes, more=""),
            ],
        }
