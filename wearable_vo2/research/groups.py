from wearable_vo2.research.metrics import ALL, SMALL_GROUP, GroupResult, accuracy_by_group, centre_group

__all__ = ["ALL", "SMALL_GROUP", "GroupResult", "accuracy_by_group", "centre_group"]
