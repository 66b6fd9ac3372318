"""A payment's reference is unique within a brand, since two brands' payment systems may use the same ids."""

from casino.accounts.models import DEFAULT_BRAND, User


def brand_of(player: str) -> str:
    """Return the `brand` of a player's payments. It is empty for the default brand, which has release 1's."""
    slug = User.objects.filter(id=player).values_list("brand", flat=True).first()
    return slug if slug and slug != DEFAULT_BRAND else ""
