from casino.accounts.models import User


class StaffMember(User):
    """The admin lists a model once, and staff apart from players."""

    class Meta:
        proxy = True
