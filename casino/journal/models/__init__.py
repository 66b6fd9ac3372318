from casino.journal.models.records import JournalRecord as JournalRecord
from casino.journal.models.records import QueuedFact as QueuedFact
from casino.journal.models.totals import DailyReturn as DailyReturn
from casino.journal.models.totals import DailyTotal as DailyTotal
