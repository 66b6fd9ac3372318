from casino.accounts.models import User


class StaffMember(User):
    """Lets the admin, which registers a model only once, list staff apart from players."""

    class Meta:
        proxy = True
