"""Released migrations import `new_id` from here."""

from wallet.ids import new_id as new_id
