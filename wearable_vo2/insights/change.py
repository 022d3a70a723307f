from wearable_vo2.analysis import Analysis
from wearable_vo2.model.change import PERIOD_DAYS, Change

__all__ = ["PERIOD_DAYS", "Change", "changes"]

changes = Analysis.changes
